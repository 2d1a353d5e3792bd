//! Draws a model as Blockbench does, in software.
