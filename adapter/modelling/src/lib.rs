//! Batch edits, UV layout and painting.
