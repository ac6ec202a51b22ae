"""Word vectors whose plain sum points where the teacher's vector for the whole sentence does."""

import numpy as np
from scipy import sparse

PRIOR = 0.7  # how firmly a word is held to the teacher's vector for that word alone
CONTEXT = 0.5  # how far it then leans towards the sentences that it appears in
STEPS = 12


def word_vectors(
    holds: sparse.csr_matrix, sentences: np.ndarray, alone: np.ndarray, dimensions: int
) -> tuple[np.ndarray, np.ndarray]:
    """Each word's direction and length. `holds` has a row per sentence and a column per word."""
    sentences, alone = unit(sentences - sentences.mean(0)), unit(alone - alone.mean(0))
    words = np.maximum(np.asarray(holds.sum(1)).ravel(), 1)
    holds = (sparse.diags(words**-0.5) @ holds).astype(np.float32)
    contexts = holds.T @ sentences
    ridge = holds.T @ holds + PRIOR * sparse.eye(holds.shape[1], dtype=np.float32)
    vectors = _solve(ridge.tocsr(), contexts + PRIOR * 0.9 * alone, start=alone / 2)
    principal = np.linalg.eigh(sentences.T @ sentences)[1][:, ::-1][:, :dimensions]
    directions = unit((unit(vectors) + CONTEXT * unit(contexts)) @ principal)
    return directions, np.linalg.norm(vectors, axis=1)


def unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-9)


def _solve(matrix: sparse.csr_matrix, wanted: np.ndarray, start: np.ndarray) -> np.ndarray:
    """Preconditioned conjugate gradients, on every column at once."""
    diagonal = matrix.diagonal()[:, None]
    solution, residual = start, wanted - matrix @ start
    direction = residual / diagonal
    error = (residual * direction).sum(0)
    for _ in range(STEPS):
        image = matrix @ direction
        step = error / ((direction * image).sum(0) + 1e-12)
        solution, residual = solution + step * direction, residual - step * image
        previous, error = error, (residual**2 / diagonal).sum(0)
        direction = residual / diagonal + error / (previous + 1e-12) * direction
    return solution
