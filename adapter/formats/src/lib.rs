//! Model and animation files to and from model data.
