"""Code's checks of a claim and its proof, whoever wrote the proof."""
