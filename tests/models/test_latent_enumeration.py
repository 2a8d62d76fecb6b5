"""Inference and prediction against brute-force enumeration, written from the paper's equations."""

from collections import Counter
from itertools import combinations, product
from math import lgamma, prod

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lvm_core.arrays import bounds_of
from lvm_core.corpus.codebook import codebook_of
from lvm_core.models.latent import sampler, variational
from lvm_core.models.latent.priors import StatePrior, paper_prior
from lvm_core.models.latent.seeds import Seeds
from lvm_core.models.latent.states import lay_out, marginals
from lvm_core.models.latent.tokens import Tokens
from lvm_core.models.settings import ModelSettings
from lvm_core.models.training import train
from lvm_core.progress import SILENT


def states_of(codes):
    return [state for size in range(3) for state in combinations(codes, size)]


def beta_of(prior, state):
    return prior.beta[tuple([0, 0, *(code + 1 for code in state)][-2:])]


def assignments(length, codes):
    """Every choice of a state for each word whose union is the codes."""
    return [xs for xs in product(states_of(codes), repeat=length) if set().union(*xs) == set(codes)]


def laid_out(sentences, prior):
    """Sentences are (words, codes), with words numbered from 1 to 9."""
    words = [word for own, _ in sentences for word in own]
    pairs = [10 * own[n - 1] + own[n] if n else 0 for own, _ in sentences for n in range(len(own))]
    tokens = Tokens(np.int32(words), np.int32(pairs), bounds_of([len(own) for own, _ in sentences]))
    codes = np.array([[code in own for code in range(len(prior.beta) - 1)] for _, own in sentences])
    return lay_out(tokens, codes, prior, (10, 100), Seeds.none())


def dirichlet_multinomial(draws, weight_of, total):
    """The log probability of (urn, outcome) draws, with each urn's distribution integrated out."""
    counts, sizes = Counter(draws), Counter(urn for urn, _ in draws)
    above = sum(
        lgamma(n + weight_of(outcome)) - lgamma(weight_of(outcome)) for (_, outcome), n in counts.items()
    )
    return above - sum(lgamma(n + total) - lgamma(total) for n in sizes.values())


def test_the_sampler_draws_from_the_posterior_of_equation_5():
    sentences = [([1, 2], (0, 1)), ([1, 2, 3], (0,)), ([3, 2], ())]
    prior = paper_prior(2, 0.9, 0.5)
    tokens = [(own[n - 1] if n else None, own[n], codes) for own, codes in sentences for n in range(len(own))]
    alphas = prior.single, prior.paired
    logs, paired, carried = [], [], []
    for parts in product(*(assignments(len(own), codes) for own, codes in sentences)):
        xs = sum(parts, ())
        for ys in product(*([0, 1] if previous else [0] for previous, _, _ in tokens)):
            drawn = list(zip(tokens, xs, ys, strict=True))
            states = [((a if y else None, b), x) for (a, b, _), x, y in drawn]
            switches = [((a, b), y) for (a, b, _), _, y in drawn if a]
            logs.append(
                dirichlet_multinomial(states, lambda x: beta_of(prior, x), prior.beta.sum())
                + dirichlet_multinomial(switches, alphas.__getitem__, sum(alphas))
            )
            paired.append(ys)
            carried.append([[k in x and y == u for u in (0, 1)] for (_, _, ks), x, y in drawn for k in ks])
    weights = np.exp(logs)

    layout, tallies = laid_out(sentences, prior)
    posterior, trace = sampler.sample(layout, tallies, ModelSettings(sweeps=300_000, thinning=1), SILENT)
    for found, exact in zip(marginals(layout, posterior), (paired, carried), strict=True):
        np.testing.assert_allclose(found, np.average(exact, axis=0, weights=weights), atol=0.01)
    assert all(np.isclose(logs, value).any() for value in trace[:, 1])


def one_pass_and_enumeration(length, code_count, seed, spread=1.0):
    """Each word's chance of each code in one sentence, given random counts from all the others."""
    random, codes = np.random.default_rng(seed), tuple(range(code_count))
    prior = StatePrior(np.ones((code_count + 1, code_count + 1)), 1.0, 1.0)
    layout, tallies = laid_out([(range(1, length + 1), codes)], prior)
    for tally in tallies:
        tally[:] = random.lognormal(0, spread, tally.shape)
    order = sorted(states_of(codes), key=lambda state: (state[-1:], len(state), state))
    theta = np.where(
        layout.pairs > 0, (tallies.switches[:, 1] / tallies.switches.sum(axis=1))[layout.pairs], 0
    )
    alone = tallies.word_states[layout.word_slots].reshape(length, -1).T / tallies.word_totals[layout.words]
    paired = tallies.pair_states[layout.pair_slots].reshape(length, -1).T / tallies.pair_totals[layout.pairs]
    chance = dict(zip(order, (1 - theta) * alone + theta * paired, strict=True))

    choices = assignments(length, codes)
    weights = [prod(chance[x][n] for n, x in enumerate(xs)) for xs in choices]
    exact = np.average([[k in x for x in xs for k in codes] for xs in choices], axis=0, weights=weights)
    return marginals(layout, variational.infer(layout, tallies, 1, SILENT))[1].sum(axis=1), exact


@given(
    st.integers(2, 3), st.integers(1, variational.EXACT_CODES), st.integers(0, 1000), st.sampled_from([1, 6])
)
def test_the_variational_pass_is_exact_for_one_sentence(length, code_count, seed, spread):
    np.testing.assert_allclose(*one_pass_and_enumeration(length, code_count, seed, spread), atol=1e-9)


@pytest.mark.parametrize("seed", range(3))
def test_belief_propagation_is_close_where_there_are_many_codes(seed):
    found, exact = one_pass_and_enumeration(4, variational.EXACT_CODES + 1, seed)
    assert np.abs(found - exact).mean() < 0.03


def test_prediction_is_equation_6():
    """One-word sentences leave nothing to infer, so the counts are known."""
    alpha, gamma = 0.5, 0.2
    seen = {"cat": [(0,), (0, 1), ()], "dog": [(2,), ()], "owl": []}
    texts = [word for word, states in seen.items() for _ in states]
    codes = np.int8([[k in state for k in range(3)] for states in seen.values() for state in states])
    settings = ModelSettings(paper=True, alpha=alpha, gamma=gamma)
    model = train(texts, codes, np.arange(len(texts)), codebook_of("abc"), settings)

    def chance(word, place, x, y):
        beta = alpha * (1 - gamma) / 6 if x else alpha * gamma
        switch = [gamma, 1 - gamma][y] if place else 1 - y
        return switch * (beta / alpha if y else (seen[word].count(x) + beta) / (len(seen[word]) + alpha))

    exact = np.zeros(3)
    for drawn in product(product(states_of(range(3)), (0, 1)), repeat=3):
        weight = prod(chance(word, n, *drawn[n]) for n, word in enumerate(seen))
        exact[list(set().union(*(x for x, _ in drawn)))] += weight
    np.testing.assert_allclose(model.scorer.predict_proba(["cat dog owl"])[0], exact, atol=1e-6)
