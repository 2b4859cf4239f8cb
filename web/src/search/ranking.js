// Score the passages for one reading of a query.
import { getPageHeading } from "./book.js";

/**
 * @typedef {import("./book.js").Passage} Passage
 * @typedef {import("./book.js").Section} Section
 * @typedef {import("./book.js").Title} Title
 *
 * @typedef {object} WordMatches Where one word of the query occurs.
 * @property {import("./vocabulary.js").Variants} variants
 * @property {number} rarity Its inverse document frequency.
 * @property {Map<Passage, number>} passages BM25 scores, in units of `rarity`.
 * @property {Map<Title, number>} titles The weight of the variant in each title.
 */

// A title that equals the query outranks any match in the text, and a term a heading.
const TITLE_WEIGHTS = {
  term: 30,
  synonym: 24,
  heading: 10,
  question: 10,
  bold: 8,
  api: 5,
};
/** @type {Record<string, number>} */
const KIND_WEIGHTS = { solution: 0.4, code: 0.2, question: 0, heading: 0 };
// A word of a heading counts toward each passage under it.
const SECTION_HEADING_SCORE = 1.2;
const PAGE_HEADING_SCORE = 0.7;
// These repeat or apply what other sections teach.
const SECONDARY_SECTION =
  /#(exercise-|summary$|further-reading$)|(recap|instructors|reference|bibliography|glossary|questions|welcome|assignments)\.html/;
const SECONDARY_WEIGHT = 0.6;
const PHRASE_BONUS = 0.7;
const UNORDERED_TERM_WEIGHT = 0.3; // as for "lasso sparse" and "sparse group lasso"
const PHRASE_CANDIDATE_COUNT = 100;

/**
 * Return the score of each passage that has a word of the query, or a title that does.
 * @param {WordMatches[]} words
 * @param {(item: Passage | Title) => string[]} getStems
 */
export function scorePassages(words, getStems) {
  const scores = scoreText(words);
  const best = [...scores].sort((first, second) => second[1] - first[1]);
  for (const [passage, score] of best.slice(0, PHRASE_CANDIDATE_COUNT)) {
    const fraction = computePhraseFraction(words, getStems(passage));
    scores.set(passage, score * (1 + PHRASE_BONUS * fraction));
  }
  for (const [passage, score] of scoreTitles(words, getStems)) {
    scores.set(passage, score + (scores.get(passage) ?? 0));
  }
  return scores;
}

/** @param {WordMatches[]} words */
function scoreText(words) {
  const totalRarity = sumRarity(words);
  const headingSets = words.map(({ titles }) => {
    const headings = [...titles.keys()].filter(({ kind }) => kind === "heading");
    return new Set(headings.map(({ passage }) => passage));
  });
  /** @type {Map<Section, ReturnType<typeof scoreSection>>} */
  const sectionScores = new Map();
  /** @type {Map<Passage, number>} */
  const scores = new Map();
  for (const passage of new Set(words.flatMap((word) => [...word.passages.keys()]))) {
    const { section } = passage;
    const shared = sectionScores.get(section) ?? scoreSection(section, headingSets);
    sectionScores.set(section, shared);
    let score = 0;
    let coverage = 0;
    for (const [index, word] of words.entries()) {
      const wordScore = (word.passages.get(passage) ?? 0) + shared.headingScores[index];
      const share = word.rarity / totalRarity;
      score += share * wordScore;
      if (wordScore > 0) coverage += share;
    }
    const weight = (KIND_WEIGHTS[passage.kind] ?? 1) * shared.weight;
    if (weight > 0) scores.set(passage, weight * score * coverage ** 2);
  }
  return scores;
}

/**
 * Return what a section's passages share: its weight, and a score for each word.
 * @param {Section} section
 * @param {Set<Passage>[]} headingSets For each word, the headings that have it.
 */
function scoreSection(section, headingSets) {
  const headingScores = headingSets.map((headings) => {
    let score = 0;
    if (headings.has(section.passages[0])) score += SECTION_HEADING_SCORE;
    if (headings.has(getPageHeading(section.page))) score += PAGE_HEADING_SCORE;
    return score;
  });
  return { weight: getSectionWeight(section), headingScores };
}

/**
 * A title scores by how much of the query it has, and how much of it the query has.
 * @param {WordMatches[]} words
 * @param {(title: Title) => string[]} getStems
 */
function scoreTitles(words, getStems) {
  const totalRarity = sumRarity(words);
  /** @type {Map<Passage, number>} */
  const scores = new Map();
  for (const title of new Set(words.flatMap((word) => [...word.titles.keys()]))) {
    let queryCoverage = 0;
    for (const { rarity, titles } of words) {
      queryCoverage += ((titles.get(title) ?? 0) * rarity) / totalRarity;
    }
    const stems = getStems(title);
    const matchedCount = words.filter(({ titles }) => titles.has(title)).length;
    const titleCoverage = Math.min(1, matchedCount / stems.length);
    let score = TITLE_WEIGHTS[title.kind] * queryCoverage ** 5 * titleCoverage ** 1.5;
    if (title.kind === "heading" || title.kind === "bold")
      score *= getSectionWeight(title.passage.section);
    const isTerm = title.kind === "term" || title.kind === "synonym";
    if (isTerm && matchedCount > 1 && computePhraseFraction(words, stems) === 0)
      score *= UNORDERED_TERM_WEIGHT;
    scores.set(title.passage, Math.max(score, scores.get(title.passage) ?? 0));
  }
  return scores;
}

/**
 * Return the fraction of the query's adjacent pairs that are adjacent in `stems`.
 * @param {WordMatches[]} words
 * @param {string[]} stems
 */
function computePhraseFraction(words, stems) {
  const pairs = words.slice(1).filter(({ variants }, index) => {
    const previous = words[index].variants;
    return stems.some((stem, at) => previous.has(stem) && variants.has(stems[at + 1]));
  });
  return pairs.length / Math.max(1, words.length - 1);
}

/** @param {Section} section */
function getSectionWeight({ page, passages }) {
  const url = `${page.url}#${passages[0].anchor}`;
  return SECONDARY_SECTION.test(url) ? SECONDARY_WEIGHT : 1;
}

/** @param {WordMatches[]} words */
function sumRarity(words) {
  return words.reduce((sum, word) => sum + word.rarity, 0);
}
