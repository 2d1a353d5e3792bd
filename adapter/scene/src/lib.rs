//! Model data in space: faces, poses and cameras.
