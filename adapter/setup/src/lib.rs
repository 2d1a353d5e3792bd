//! Configuration, setup and doctor.
