//! What becomes of the plain operations that a kernel reaches.

mod operations;
mod reach;
