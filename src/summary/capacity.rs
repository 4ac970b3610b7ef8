//! Whether it all fits: area and tonnes, needed and free, by height band.

use std::collections::HashMap;

use itertools::Itertools;

use super::lot_totals;
use crate::check::{Inspection, Site};
use crate::geometry::Region;
use crate::model::{Leg, LotIndex};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HeightBand {
    /// What its tallest unit needs. 0 for cargo with no height.
    pub headroom: f64,
    /// Booked units not yet placed whose headroom falls in the band.
    pub units_left: usize,
    pub area_needed: f64,
    pub tonnes_needed: f64,
    /// What is not yet taken of the deck that has the headroom of this band's tallest unit, but not of the next's.
    pub area_free: f64,
    /// What that free area can bear, where the deck has a load limit.
    pub tonnes_free: Option<f64>,
    /// Free less needed, over this band and all taller ones, since low cargo can stand in tall places.
    pub area_spare: f64,
}

/// Lots that the same places are tall enough for make a band. Tallest first, with the panels as they are set.
/// With no leg, all of the voyage's cargo counts at once.
pub fn height_bands(inspection: &Inspection, leg: Option<Leg>) -> Vec<HeightBand> {
    let (plan, profiles) = (inspection.plan(), inspection.profiles());
    let band_of = |lot: &LotIndex| {
        let headroom = profiles[*lot].headroom;
        (inspection.decks().map(|deck| deck.site().height_rank(headroom)).sum::<usize>(), headroom.is_some())
    };
    let by_band = plan.lots.keys().filter(|&lot| profiles[lot].legs.show_on(leg)).into_group_map_by(band_of);
    let totals = lot_totals(plan);

    let (mut bands, mut headrooms) = (Vec::new(), Vec::new());
    for (_, lots) in by_band.into_iter().sorted().rev() {
        let headroom = lots.iter().filter_map(|&lot| profiles[lot].headroom).fold(0.0, f64::max);
        let left =
            |figure: &dyn Fn(LotIndex) -> f64| lots.iter().map(|&lot| totals[lot].left() as f64 * figure(lot)).sum();
        headrooms.push(headroom);
        bands.push(HeightBand {
            headroom,
            units_left: lots.iter().map(|&lot| totals[lot].left()).sum(),
            area_needed: left(&|lot| profiles[lot].slot_area),
            tonnes_needed: left(&|lot| plan.lots[lot].weight.unwrap_or_default()),
            tonnes_free: Some(0.0),
            ..HeightBand::default()
        });
    }

    for deck in inspection.decks() {
        let mut free = areas_by_headroom(deck.site(), &headrooms);
        for unit in deck.units.iter().filter(|unit| profiles[unit.lot].legs.show_on(leg)) {
            let room = deck.site().clear_height_at(unit.pose.at).unwrap_or(f64::INFINITY);
            if let Some(band) = headrooms.iter().position(|&headroom| headroom <= room + 1e-9) {
                free[band] -= profiles[unit.lot].slot_area;
            }
        }
        let max_load = plan.ship.decks[deck.deck].limits.max_load;
        for (band, area) in bands.iter_mut().zip(free).filter(|&(_, area)| area > 1e-6) {
            band.area_free += area;
            band.tonnes_free = band.tonnes_free.zip(max_load).map(|(tonnes, load)| tonnes + area * load);
        }
    }
    let mut spare = 0.0;
    for band in &mut bands {
        spare += band.area_free - band.area_needed;
        band.area_spare = spare;
    }
    bands
}

/// For each of the falling `headrooms`, the usable area that has it and not the one before.
fn areas_by_headroom(site: &Site, headrooms: &[f64]) -> Vec<f64> {
    let usable = site.usable();
    let mut by_rank = HashMap::new();
    let with = |&headroom: &f64| {
        let area = || usable.difference(&Region::union(site.lower_than(Some(headroom)))).area();
        *by_rank.entry(site.height_rank(Some(headroom))).or_insert_with(area)
    };
    std::iter::once(0.0).chain(headrooms.iter().map(with)).tuple_windows().map(|(taller, own)| own - taller).collect()
}
