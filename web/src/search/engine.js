// The entry point of the search's own bundle, which loads when the dialog first opens.
import MiniSearch from "minisearch";
import { createPages, getPageHeading, listTitles } from "./book.js";
import { findApiEntries, findNumberedItems, splitChapter } from "./labels.js";
import { parseQuery } from "./query.js";
import { scorePassages } from "./ranking.js";
import { createResult } from "./results.js";
import { listSynonyms } from "./synonyms.js";
import { Vocabulary } from "./vocabulary.js";
import { splitWords } from "./words.js";

/**
 * @typedef {import("./book.js").Passage} Passage
 * @typedef {import("./book.js").Title} Title
 * @typedef {{results: import("./results.js").Result[], unknownWords: string[]}} Response
 */

const MAX_RESULT_COUNT = 20;
const MIN_RELATIVE_SCORE = 0.02;
const INDEXING_CHUNK_SIZE = 1000; // passages between two pauses for the reader's typing
// A section scores by its best passages, with these weights.
const PASSAGE_WEIGHTS = [1, 0.3, 0.15];
const BOLD_SCORE = 1;

export class SearchEngine {
  #vocabulary = new Vocabulary();
  /** @type {Map<string, Title[]>} */
  #titlesByStem = new Map();
  /** @type {import("./query.js").Synonyms} */
  #synonyms = new Map();
  /** @type {Map<Passage | Title, string[]>} */
  #stemsByItem = new Map();
  /** @type {Map<string, [Passage, number][]>} Each keystroke repeats most stems. */
  #hitsByStem = new Map();
  /** @type {MiniSearch<Passage>} */
  #index = new MiniSearch({
    fields: ["text", "bold"],
    tokenize: splitWords,
    processTerm: (word) => this.#vocabulary.addWord(word),
    searchOptions: { tokenize: (stem) => [stem], processTerm: (stem) => stem },
  });

  /** @param {import("./book.js").PageData[]} data */
  constructor(data) {
    this.pages = createPages(data);
    this.passages = this.pages.flatMap(({ sections }) =>
      sections.flatMap(({ passages }) => passages),
    );
  }

  /** Index the passages. Await this before the first search. */
  async buildIndex() {
    await this.#index.addAllAsync(this.passages, { chunkSize: INDEXING_CHUNK_SIZE });
    /** @param {string} text */
    const listStems = (text) => this.#vocabulary.listStems(text);
    for (const title of listTitles(this.passages, listStems)) {
      for (const stem of this.#getStems(title)) {
        const titles = this.#titlesByStem.get(stem) ?? [];
        titles.push(title);
        this.#titlesByStem.set(stem, titles);
      }
    }
    this.#synonyms = listSynonyms(this.passages, this.#vocabulary);
  }

  /**
   * @param {string} query
   * @returns {Response}
   */
  search(query) {
    const items = findNumberedItems(query, this.passages);
    if (items) return this.#respond(items, [], []);
    const { chapter, rest } = splitChapter(query);
    const page = chapter && this.pages.find((other) => other.chapter === chapter);
    if (chapter && !page) return this.#respond([], [], []);
    if (page && splitWords(rest).length === 0) {
      const headings = page.sections.map(({ passages }) => passages[0]);
      return this.#respond(headings, [], []);
    }
    const { readings, unknownWords } = parseQuery(
      rest,
      this.#vocabulary,
      this.#synonyms,
    );
    const scores = [...this.#scoreReadings(readings)].filter(
      ([passage]) => !page || passage.section.page === page,
    );
    const passages = [...findApiEntries(query, this.passages), ...rankSections(scores)];
    return this.#respond(passages, readings, unknownWords);
  }

  /**
   * Give each passage its best score over the readings.
   * @param {import("./query.js").Reading[]} readings
   */
  #scoreReadings(readings) {
    /** @type {Map<Passage, number>} */
    const scores = new Map();
    const matchesByWord = new Map(); // the readings share most of their words
    for (const { words, weight } of readings) {
      for (const word of words) {
        if (!matchesByWord.has(word)) matchesByWord.set(word, this.#findMatches(word));
      }
      const matches = words.map((word) => matchesByWord.get(word));
      const readingScores = scorePassages(matches, (item) => this.#getStems(item));
      for (const [passage, score] of readingScores) {
        scores.set(passage, Math.max(weight * score, scores.get(passage) ?? 0));
      }
    }
    return scores;
  }

  /**
   * @param {import("./vocabulary.js").Variants} variants
   * @returns {import("./ranking.js").WordMatches}
   */
  #findMatches(variants) {
    /** @type {Map<Passage, number>} */
    const passages = new Map();
    /** @type {Map<Title, number>} */
    const titles = new Map();
    for (const [stem, weight] of variants) {
      const hits = this.#hitsByStem.get(stem) ?? this.#searchStem(stem);
      this.#hitsByStem.set(stem, hits);
      for (const [passage, score] of hits) {
        passages.set(passage, Math.max(weight * score, passages.get(passage) ?? 0));
      }
      for (const title of this.#titlesByStem.get(stem) ?? []) {
        titles.set(title, Math.max(weight, titles.get(title) ?? 0));
      }
    }
    // An unknown word lowers every score, so that a reading without it is preferred.
    return { variants, rarity: this.#computeRarity(passages.size), passages, titles };
  }

  /**
   * Return each passage that has `stem`, with its score.
   * @param {string} stem
   * @returns {[Passage, number][]}
   */
  #searchStem(stem) {
    const hits = this.#index.search(stem, { fields: ["text"] });
    const boldIds = new Set(
      this.#index.search(stem, { fields: ["bold"] }).map(({ id }) => id),
    );
    // Without this division, a rare completion would outrank the typed word.
    const stemRarity = this.#computeRarity(hits.length);
    return hits.map(({ id, score }) => [
      this.passages[id],
      score / stemRarity + (boldIds.has(id) ? BOLD_SCORE : 0),
    ]);
  }

  /** Return BM25's inverse document frequency. @param {number} passageCount */
  #computeRarity(passageCount) {
    return Math.log((this.passages.length + 1) / (passageCount + 0.5));
  }

  /** @param {Passage | Title} item */
  #getStems(item) {
    const stems = this.#stemsByItem.get(item) ?? this.#vocabulary.listStems(item.text);
    this.#stemsByItem.set(item, stems);
    return stems;
  }

  /**
   * @param {Passage[]} passages
   * @param {import("./query.js").Reading[]} readings
   * @param {string[]} unknownWords
   * @returns {Response}
   */
  #respond(passages, readings, unknownWords) {
    const words = readings.flatMap((reading) => reading.words);
    /** @param {string} word */
    const isMatch = (word) =>
      words.some((variants) => variants.has(this.#vocabulary.getStem(word)));
    const shown = [...new Set(passages)].slice(0, MAX_RESULT_COUNT);
    const results = shown.map((passage) => createResult(passage, isMatch));
    return { results, unknownWords };
  }
}

/**
 * Return the best passage of each section, best section first.
 * @param {[Passage, number][]} scores
 */
function rankSections(scores) {
  const sorted = scores.toSorted((first, second) => second[1] - first[1]);
  // The glossary's sections are letters, so it counts as one.
  const groups = Map.groupBy(sorted, ([{ kind, section }]) =>
    kind === "glossary" ? getPageHeading(section.page).section : section,
  );
  const sections = [...groups.values()].map((group) => {
    const score = PASSAGE_WEIGHTS.reduce(
      (sum, weight, rank) => sum + weight * (group[rank]?.[1] ?? 0),
      0,
    );
    return { passage: group[0][0], score };
  });
  sections.sort((first, second) => second.score - first.score);
  return sections
    .filter(({ score }) => score >= MIN_RELATIVE_SCORE * sections[0].score)
    .map(({ passage }) => passage);
}
