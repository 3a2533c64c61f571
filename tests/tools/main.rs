//! The recorder, coverage, diagrams and the explorer, on enums and on brains.

mod coverage;
mod diagram;
mod explorer;
mod fields;
mod machines;
mod recorder;
mod rendered;
mod stack;

// These take long to build.
#[cfg(feature = "long-tests")]
mod blind_spots;
#[cfg(feature = "long-tests")]
mod brute_force;
