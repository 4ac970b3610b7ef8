//! A plan summed up: totals, blocks and colours. The window and every report read these, so they agree.

mod blocks;
mod capacity;
mod legend;
mod totals;

pub use blocks::{Block, block_around, blocks, cluster};
pub use capacity::{HeightBand, height_bands};
pub use legend::{ColourBy, Legend, LegendEntry};
pub use totals::{Centres, LotTotal, Tally, by_deck, electric_by_hold, load_by_discharge, lot_totals};
