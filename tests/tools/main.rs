//! The recorder, coverage, diagrams and the explorer, on enums and on brains.

mod blind_spots;
mod brute_force;
mod coverage;
mod diagram;
mod explorer;
mod fields;
mod machines;
mod recorder;
mod rendered;
mod stack;
