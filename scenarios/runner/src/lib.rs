//! Scenarios, recordings and the runner that plays them.
