"""How well vectors that are learned from definitions agree with people's ratings."""
