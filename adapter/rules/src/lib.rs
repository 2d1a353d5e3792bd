//! What the game loads, and how it plays it.
