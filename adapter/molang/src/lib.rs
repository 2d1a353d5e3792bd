//! Molang, as the game and as Blockbench read it.
