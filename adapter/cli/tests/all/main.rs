//! One test binary, as each further one would link the whole workspace again.

mod generated;
mod stdio;
