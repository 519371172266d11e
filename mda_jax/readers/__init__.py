"""Files, frames and downloads into a Dataset; and the simulation."""
