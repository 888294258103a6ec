//! What becomes of the plain operations that a kernel reaches.

mod backend;
mod operations;
mod reach;
