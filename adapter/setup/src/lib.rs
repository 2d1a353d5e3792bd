//! Configuration, setup and doctor.

pub mod config;
