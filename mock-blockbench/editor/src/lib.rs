//! Blockbench and the plugin, simulated.
