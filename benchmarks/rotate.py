"""RotatE against PyKEEN on UMLS, and the memory that a large graph takes. Needs: pip install pykeen"""

import resource
import subprocess
import sys
import time

import numpy as np

COMPLEX_DIMENSION = 200


def large_graph():
    from hierdoc.terms.graph import Graph, scanned

    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in random.choice(list("abcdefghijklmnopqrtuvwz"), (20_000, 8))]
    terms = [f"{words[2 * n]} {words[2 * n + 1]}" for n in range(10_000)]
    texts = ((str(n), ", ".join(terms[t] for t in random.integers(10_000, size=10_000))) for n in range(1000))
    start = time.perf_counter()
    graph = Graph.build(terms, scanned(texts))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    print(f"{graph.pairs.sum():.1e} triples in {time.perf_counter() - start:.0f} s and {peak:.0f} MB")


def against_pykeen():
    import torch
    from common import row
    from pykeen.datasets import UMLS
    from pykeen.evaluation import RankBasedEvaluator
    from pykeen.losses import NSSALoss
    from pykeen.models import RotatE as PeerRotatE
    from pykeen.training import SLCWATrainingLoop

    from hierdoc.nn.rotate import RotatE, SelfAdversarial
    from hierdoc.recipe.spec import Training
    from hierdoc.training.loop import run_training

    data = UMLS()
    triples, known = (
        data.training.mapped_triples.numpy(),
        [data.training.mapped_triples, data.validation.mapped_triples],
    )

    def new_peer():
        loss = NSSALoss(margin=3.0, adversarial_temperature=1.0)
        return PeerRotatE(triples_factory=data.training, embedding_dim=COMPLEX_DIMENSION, loss=loss, random_seed=0)

    def mrr(peer):
        results = RankBasedEvaluator().evaluate(
            peer, data.testing.mapped_triples, batch_size=256, additional_filter_triples=known, use_tqdm=False
        )
        return results.get_metric("inverse_harmonic_mean_rank")

    row("", "Epochs", "Seconds", "Filtered MRR")
    for epochs in (10, 30):
        peer, start = new_peer(), time.perf_counter()
        SLCWATrainingLoop(
            model=peer,
            triples_factory=data.training,
            optimizer=torch.optim.Adam(peer.parameters(), lr=0.02),
            negative_sampler_kwargs={"num_negs_per_pos": 16},
        ).train(triples_factory=data.training, num_epochs=epochs, batch_size=256, use_tqdm=False)
        row("PyKEEN", epochs, time.perf_counter() - start, mrr(peer))

    torch.manual_seed(0)
    model, start = RotatE(data.num_entities, data.num_relations, 2 * COMPLEX_DIMENSION), time.perf_counter()
    objective = SelfAdversarial(
        lambda count, random: random.choice(triples, count), data.num_entities, steps=len(triples) // 256
    )
    run_training(model, objective, Training(epochs=30, learning_rate=0.02, weight_decay=0))
    seconds, peer = time.perf_counter() - start, new_peer()
    # PyKEEN's evaluator judges both, so hierdoc's weights go into its model.
    weights = torch.complex(*model.entities.chunk(2, 1)), torch.exp(1j * model.phases)
    for representation, values in zip(
        [peer.entity_representations[0], peer.relation_representations[0]], weights, strict=True
    ):
        representation._embeddings.weight.data = torch.view_as_real(values.detach()).flatten(1)
    row("hierdoc", 30, seconds, mrr(peer))
    difference = peer.score_hrt(data.testing.mapped_triples)[:, 0] - model.score(data.testing.mapped_triples)
    print(f"From the same weights, the scores differ by at most {difference.abs().max():.1e}")


if sys.argv[1:] == ["graph"]:
    large_graph()
else:
    subprocess.run([sys.executable, __file__, "graph"], check=True)
    against_pykeen()
