//! Filling a deck, or an area of it, with one lot.

use super::lanes::Lanes;
use super::pattern::Pattern;
use crate::check::{DeckView, Site, Vehicle};
use crate::geometry::{Bounds, Ground, Pose, Region};
use crate::model::Limit;
use crate::wording::{decimals, metres};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum End {
    #[default]
    Aft,
    Forward,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct FillOptions {
    /// Nose to the stern, and not to the bow.
    pub faces_aft: bool,
    pub start: End,
    pub stop_at: Option<usize>,
    /// Whether leftover strips take cars across.
    pub crosswise: bool,
}

/// Why nothing fits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoRoom {
    #[error("every booked unit is placed")]
    AllPlaced,
    #[error("no cargo may stand there")]
    Closed,
    #[error("too tall for deck {deck} by {}", metres(*.by))]
    TooTall { deck: String, by: f64 },
    #[error("too heavy for deck {deck} by {} t/m²", decimals(*.by))]
    TooHeavy { deck: String, by: f64 },
    #[error("the axle load is too high for deck {deck} by {} t", decimals(*.by))]
    AxleTooHeavy { deck: String, by: f64 },
    #[error("no place is both tall enough and strong enough")]
    TallOrStrong,
    #[error("no free place that can take it has a way to the quay")]
    Unreachable,
    #[error("no room is left with the required gaps")]
    Full,
}

/// A deck as one lot finds it.
pub struct Room<'a> {
    pub(super) deck: DeckView<'a>,
    /// A lane has no use for a concave outline.
    pub(super) vehicle: Vehicle,
    pub(super) barred: Ground,
    pub(super) area: Option<Ground>,
    /// To be kept open.
    pub(super) drive_lanes: Vec<Bounds>,
}

impl<'a> Room<'a> {
    pub fn new(deck: DeckView<'a>, vehicle: &Vehicle) -> Self {
        Self {
            deck,
            vehicle: vehicle.boxed(),
            barred: Ground::new(deck.site().barred(vehicle)),
            area: None,
            drive_lanes: Vec::new(),
        }
    }

    pub fn within(self, area: Region) -> Self {
        Self { area: Some(Ground::new(area)), ..self }
    }

    pub fn keeping_open(self, drive_lanes: Vec<Bounds>) -> Self {
        Self { drive_lanes, ..self }
    }

    pub(super) fn extent(&self) -> Bounds {
        let deck = self.deck.site().plating.bounds();
        self.area.as_ref().map_or(deck, |area| area.bounds().common(deck))
    }

    fn lanes(&self, options: FillOptions, crosswise: bool) -> Lanes {
        let heading = if options.faces_aft { 180.0 } else { 0.0 };
        Lanes::new(self, &[heading, heading + 90.0][..1 + usize::from(crosswise)], options.start)
    }

    /// Legal places, from the end that the options start at.
    pub fn fill(&self, options: FillOptions) -> Vec<Pose> {
        let spare = Limit::UNITS.most.saturating_sub(self.deck.plan.unit_count());
        let most = options.stop_at.map_or(spare, |most| most.min(spare));
        // The plainest pattern that takes them all.
        let lengthwise = self.lanes(options, false);
        let straight = Pattern::straight(&lengthwise);
        if straight.count() >= most {
            return straight.poses(most);
        }
        let shifted = Pattern::best(&lengthwise);
        if options.crosswise && shifted.count() < most {
            let mixed = self.lanes(options, true);
            let mixed = Pattern::best(&mixed);
            if mixed.count() > shifted.count() {
                return mixed.poses(most);
            }
        }
        shifted.poses(most)
    }

    /// For when [`Self::fill`] finds no place.
    pub fn why_none(&self) -> NoRoom {
        let (site, vehicle) = (self.deck.site(), &self.vehicle);
        let open =
            self.area.as_ref().map_or_else(|| site.usable().clone(), |area| site.usable().intersection(area.region()));
        let deck = self.deck.plan.ship.decks[self.deck.deck].id.clone();
        let excess = |need: Option<f64>, limit: &dyn Fn(_) -> Option<f64>| {
            let (_, most) = Site::range_over(open.clone(), |p| limit(p).or(Some(f64::INFINITY)))?;
            Some(need? - most).filter(|&by| by > 1e-9)
        };
        if open.is_empty() {
            NoRoom::Closed
        } else if let Some(by) = excess(vehicle.headroom, &|p| site.clear_height_at(p)) {
            NoRoom::TooTall { deck, by }
        } else if let Some(by) = excess(vehicle.deck_load, &|p| site.load.at(p)) {
            NoRoom::TooHeavy { deck, by }
        } else if let Some(by) = excess(vehicle.axle_load, &|p| site.axle_load.at(p)) {
            NoRoom::AxleTooHeavy { deck, by }
        } else if open.difference(self.barred.region()).area() < 1e-3 {
            NoRoom::TallOrStrong
        } else {
            NoRoom::Full
        }
    }
}
