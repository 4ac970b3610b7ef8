//! A foreign file in; a proposal and located problems out.

pub mod bookings;
pub mod drawing;
mod number;
pub mod tables;
mod units;
mod value;

pub use number::in_thousands;
pub use units::{LengthUnit, Measure, WeightUnit};

/// Readers of foreign formats may panic on a damaged file, which is bad input like any other.
fn guarded<T, E: ToString>(read: impl FnOnce() -> Result<T, E>) -> Result<T, String> {
    let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(read));
    result.map_or_else(|_| Err("its contents are damaged".into()), |result| result.map_err(|error| error.to_string()))
}
