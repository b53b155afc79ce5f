"""Words and vectors: languages, analysers and encoders."""
