"""The parts of Word and PowerPoint files that several readers share."""
