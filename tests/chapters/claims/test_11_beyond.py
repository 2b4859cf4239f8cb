import numpy as np


def test_quadratic_features_have_65_columns(chapter):
    assert chapter.get_variables("gradient-descent").p == 65


def test_error_is_lowest_at_an_intermediate_step(chapter):
    errors = chapter.get_variables("gradient-descent").errors
    assert errors.min() < min(errors[0], errors[-1])


def test_early_stopping_and_ridge_reach_similar_errors(chapter):
    variables = chapter.get_variables("matching-ridge")
    assert np.isclose(variables.errors.min(), variables.ridge_errors.min(), rtol=0.1)


def test_sgd_and_adam_with_l2_find_the_ridge_solution(chapter):
    variables = chapter.get_variables("optimizers")
    tolerance = 0.03 * np.linalg.norm(variables.ridge)
    assert np.allclose(variables.sgd, variables.ridge, atol=tolerance)
    assert np.allclose(variables.adam_l2, variables.ridge, atol=tolerance)


def test_adamw_shrinks_more_than_ridge(chapter):
    variables = chapter.get_variables("optimizers")
    assert np.linalg.norm(variables.adamw) < 0.7 * np.linalg.norm(variables.ridge)


def test_adamw_converges_to_the_predicted_fixed_point(chapter):
    variables = chapter.get_variables("adamw-fixed-point")
    assert np.allclose(variables.predicted, variables.adamw, atol=0.25)


def test_dropout_matches_ridge(chapter):
    coefs = chapter.get_variables("dropout").coefs
    difference = coefs["dropout"] - coefs["ridge"]
    assert np.abs(difference).max() < 0.05 * np.abs(coefs["ridge"]).max()


def test_backpropagation_matches_finite_differences(chapter):
    variables = chapter.get_variables("gradient-check")
    assert np.allclose(variables.finite_differences, variables.gradient, atol=1e-5)


def test_penalty_lowers_the_network_test_error(chapter):
    scores = chapter.get_variables("network-training").scores
    assert min(scores) < scores[0]


def test_small_initial_weights_lower_the_network_test_error(chapter):
    variables = chapter.get_variables("network-training")
    assert variables.small_start_score < variables.scores[0]


def test_sgd_regressor_takes_the_weight_decay_step(chapter):
    variables = chapter.get_variables("sklearn-comparison")
    assert np.allclose(variables.model.coef_, variables.theta)


def test_training_error_never_rises(chapter):
    variables = chapter.get_variables("gradient-descent")
    errors = variables.compute_mse(variables.thetas, variables.train)
    assert np.all(np.diff(errors) < 0)


def test_filter_formula_matches_the_stored_iterate(chapter):
    variables = chapter.get_variables("filter-formula")
    assert np.allclose(variables.formula, variables.thetas[variables.k])


def test_adamw_h_combines_the_gradient_and_the_batch_variance(chapter):
    variables = chapter.get_variables("optimizers")
    residuals = variables.X_linear @ variables.adamw - variables.y
    gradients = variables.X_linear * residuals[:, None]
    batch_variance = gradients.var(axis=0) / variables.batch_size
    expected = np.sqrt(gradients.mean(axis=0) ** 2 + batch_variance)
    assert np.allclose(variables.h, expected, rtol=0.05)


def test_adamw_shrinks_more_with_smaller_batches(chapter):
    variables = chapter.get_variables("optimizers")
    rng = np.random.default_rng(0)

    def estimate_gradient(theta):
        rows = rng.integers(variables.n, size=variables.batch_size // 4)
        X = variables.X_linear[rows]
        return X.T @ (X @ theta - variables.y[rows]) / len(rows)

    run = variables.run_adam(
        estimate_gradient, variables.start, variables.batch_count, 0.05, variables.lam
    )
    theta, h = variables.average_iterates(run)
    assert np.all(h > variables.h)
    assert np.linalg.norm(theta) < 0.9 * np.linalg.norm(variables.adamw)


def test_no_unit_has_a_gradient_at_zero(chapter):
    variables = chapter.get_variables("gradient-check")
    gradient = variables.compute_network_gradient(np.zeros(7), *variables.problem)
    assert gradient[0] != 0
    assert not gradient[1:].any()


def test_networks_in_columns_do_not_affect_each_other(chapter):
    variables = chapter.get_variables("summers")
    rng = np.random.default_rng(0)
    x, y = np.stack(variables.summers, axis=-1)
    lams = rng.random(len(variables.summers))
    theta = rng.normal(size=(1 + 3 * variables.unit_count, len(lams)))
    actual = variables.compute_network_gradient(theta, x, y, lams)
    columns = zip(theta.T, x.T, y.T, lams, strict=True)
    expected = [variables.compute_network_gradient(*column) for column in columns]
    assert np.allclose(actual.T, expected)


def test_each_trained_network_has_its_own_summer_and_penalty(chapter):
    variables = chapter.get_variables("network-training")
    lam = 0.1
    expected = variables.train_network(*variables.summers[3], lam)
    actual = variables.networks[lam][3]
    x = variables.x_test
    expected_curve, _ = variables.evaluate_network(expected, x)
    actual_curve, _ = variables.evaluate_network(actual, x)
    assert np.allclose(actual_curve, expected_curve, atol=0.05)


def count_knots(variables, theta):
    """Count the changes of slope above 0.1, between intervals of width 0.1."""
    x = np.linspace(-1, 1, 21)
    y_hat, _ = variables.evaluate_network(theta, x)
    slopes = np.diff(y_hat) / np.diff(x)
    return np.count_nonzero(np.abs(np.diff(slopes)) > 0.1)


def test_penalty_leaves_few_knots_in_every_summer(chapter):
    variables = chapter.get_variables("network-training")
    pairs = zip(variables.networks[0], variables.networks[0.01], strict=True)
    for unpenalized, penalized in pairs:
        knot_count = count_knots(variables, penalized)
        assert knot_count < 0.6 * count_knots(variables, unpenalized)


def test_splitting_units_leaves_the_objective_unchanged(chapter):
    variables = chapter.get_variables("split-units")
    assert len(variables.split_theta) == 1 + 6 * variables.unit_count
    assert np.isclose(variables.objective, variables.split_objective)


def test_generalization_gap_appears_in_the_second_epoch(chapter):
    epoch_errors = chapter.get_variables("epochs").epoch_errors
    train_error, test_error = epoch_errors[1]
    assert np.isclose(train_error, test_error, rtol=0.1)
    train_error, test_error = epoch_errors[2]
    assert train_error < 0.8 * test_error


def test_patience_finds_an_iterate_near_the_best(chapter):
    variables = chapter.get_variables("patience")
    errors = variables.test_errors
    assert errors[variables.k] < 1.05 * min(errors) < 0.8 * errors[-1]
