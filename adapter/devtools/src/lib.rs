//! Starting a Blockbench and driving it over DevTools.
