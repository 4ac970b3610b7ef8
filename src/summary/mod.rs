//! A plan summed up: totals, blocks and colours. The window and every report read these, so they agree.

mod blocks;
mod compare;
mod deck_parts;
mod legend;
mod score;
mod totals;
mod work;

pub use blocks::{Block, block_around, block_reach, blocks, cluster};
pub use compare::{Comparison, HoldChange, LotChange, Pair, units_by_deck};
pub use deck_parts::{DeckPart, PartName, Surface, deck_parts, hold_lines};
pub use legend::{Class, ColourBy, Legend, LegendEntry};
pub use score::{BLOCK_REACH, Score, is_crumb};
pub use totals::{
    DeckHold, LotTotal, by_deck, by_hold, fullest_leg, fullest_leg_of, load_by_discharge, lot_totals, unplaced_text,
};

pub use work::{key_car, runs, shifted_at, work_at};
