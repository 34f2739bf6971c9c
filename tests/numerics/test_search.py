from itertools import product

from exactbound.numerics.search import first_true


def test_the_first_true_place_is_found_from_any_guess_without_leaving_the_range():
    for low, high, answer, guess in product((0, 3), (3, 4, 20), range(-1, 22), (-5, 0, 3, 11, 19, 20, 30)):
        asked = []
        found = first_true(lambda j, asked=asked, answer=answer: asked.append(j) or j >= answer, guess, low, high)
        assert found == min(max(answer, low), high) and all(low <= j < high for j in asked)


def test_the_probes_grow_with_the_logarithm_of_the_error_in_the_guess():
    for answer, error in product((10**20, 2 * 10**20), (-(10**20), -1000, 1000, 10**20)):
        asked = []

        def holds(j, asked=asked, answer=answer):
            asked.append(j)
            assert len(asked) < 200
            return j >= answer

        assert first_true(holds, answer + error, 0, 3 * 10**20) == answer and len(asked) <= 3 * error.bit_length()
