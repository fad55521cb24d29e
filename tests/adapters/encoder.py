import torch


class Encoder:
    """A real but small text encoder that needs no download. Its pickle holds PyTorch tensors."""

    def __init__(self, lsa, layer):
        self.lsa, self.layer = lsa, layer

    def encode(self, texts, **_options):
        vectors = torch.tensor(self.lsa.transform(list(texts)), dtype=torch.float32)
        return (vectors + 0.01 * self.layer(vectors)).detach().numpy()
