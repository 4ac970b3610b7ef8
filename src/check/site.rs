//! A deck's structure and limits, indexed.

use std::sync::OnceLock;

use itertools::{Itertools, iproduct};

use super::limit_map::{Areas, LimitMap};
use crate::geometry::{Ground, Outside, Placed, PlainMap, Point, Region, Solid, point};
use crate::model::{Deck, Limits, Ship};
use crate::wording::{decimals, metres};

/// Panels at one level that are no further apart than this make one surface.
const PANEL_SEAM: f64 = 0.1;

/// One deck's structure and limits, as its panels and those above it are set.
#[derive(Clone, Debug)]
pub struct Site {
    /// The outline less the holes.
    pub plating: Ground,
    /// Each by its index in the deck's list.
    pub obstacles: Areas<usize>,
    pub closed: Areas<Closed>,
    /// Clear of the edge and of the two above.
    pub plain: PlainMap,
    pub platforms: Vec<Platform>,
    /// Measured from the deck's floor, so a raised panel's lift has still to be taken off.
    pub ceiling: LimitMap,
    pub load: LimitMap,
    pub axle_load: LimitMap,
    obstructed: OnceLock<Ground>,
    open: OnceLock<Ground>,
    usable: OnceLock<Region>,
    height_range: OnceLock<Option<(f64, f64)>>,
}

/// Where cargo may not stand, by index in the deck's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Closed {
    Zone(usize),
    StowedPanel(usize),
    /// It takes cargo, but none that is partly on another level.
    RaisedPanel {
        panel: usize,
        platform: usize,
    },
}

/// All the panels that are raised to one level.
#[derive(Clone, Debug)]
pub struct Platform {
    pub lift: f64,
    pub ground: Ground,
}

impl Site {
    pub fn new(ship: &Ship, deck: &Deck) -> Self {
        let limit_map = |figure: fn(&Limits) -> Option<f64>, overhangs| {
            let zones = deck.zones.iter().filter_map(|zone| Some((figure(&zone.limits)?, &zone.outline)));
            LimitMap::new(figure(&deck.limits), zones.collect(), overhangs)
        };
        let highest_zone = deck.zones.iter().filter_map(|zone| zone.limits.clear_height).fold(0.0, f64::max);
        let deckhead = deck.limits.clear_height.map_or(f64::INFINITY, |height| height.max(highest_zone));
        let panels_above = ship.decks.iter().flat_map(|upper| {
            let rise = upper.floor.zip(deck.floor).map(|(upper, own)| upper - own).filter(|&rise| rise > 0.0);
            upper.panels.iter().filter_map(move |panel| Some((rise? + panel.underside(), &panel.outline)))
        });

        let platforms = platforms(deck);
        let zones = deck.zones.iter().enumerate().filter(|(_, zone)| zone.keep_clear);
        let panels = deck.panels.iter().enumerate().filter_map(|(index, panel)| {
            let closed = match platforms.iter().position(|platform| platform.lift == panel.position().lift) {
                _ if panel.position().stowed => Closed::StowedPanel(index),
                platform => Closed::RaisedPanel { panel: index, platform: platform? },
            };
            Some((closed, &panel.outline))
        });
        let plating = Ground::new(deck.plating());
        let obstacles = Areas::new(deck.obstacles.iter().map(|obstacle| &obstacle.outline).enumerate());
        let closed = Areas::new(zones.map(|(index, zone)| (Closed::Zone(index), &zone.outline)).chain(panels));
        Self {
            plain: PlainMap::new(&plating, obstacles.bounds().chain(closed.bounds())),
            plating,
            obstacles,
            closed,
            ceiling: limit_map(|l| l.clear_height, panels_above.filter(|&(room, _)| room < deckhead).collect()),
            load: limit_map(|limits| limits.max_load, Vec::new()),
            axle_load: limit_map(|limits| limits.max_axle_load, Vec::new()),
            platforms,
            obstructed: OnceLock::new(),
            open: OnceLock::new(),
            usable: OnceLock::new(),
            height_range: OnceLock::new(),
        }
    }

    /// All the obstacles, in one.
    pub fn obstructed(&self) -> &Ground {
        self.obstructed.get_or_init(|| Ground::new(Region::union(self.obstacles.regions(|_| true))))
    }

    /// The plating less the obstacles.
    pub fn open(&self) -> &Ground {
        self.open.get_or_init(|| Ground::new(self.plating.region().difference(self.obstructed().region())))
    }

    /// Whether a unit's envelope is in the deck's edge, an obstacle, a keep-clear zone or a panel out of level.
    #[inline]
    pub(super) fn is_touched_by(&self, envelope: &Placed) -> bool {
        let reach = envelope.bounds();
        !self.plain.is_plain(reach)
            && (envelope.enters(&Outside(&self.plating))
                || self.obstacles.any_entered(envelope)
                || self.closed.any_entered(envelope))
    }

    /// Of the highest raised panel that a footprint is on.
    #[inline]
    pub(super) fn lift_under(&self, footprint: &Placed) -> f64 {
        let stood_on = self.platforms.iter().filter(|platform| footprint.enters(&platform.ground));
        stood_on.map(|platform| platform.lift).fold(0.0, f64::max)
    }

    pub fn lift_at(&self, p: Point) -> f64 {
        self.platforms.iter().find(|platform| platform.ground.contains(p)).map_or(0.0, |platform| platform.lift)
    }

    pub fn clear_height_at(&self, p: Point) -> Option<f64> {
        self.ceiling.at(p).map(|ceiling| ceiling - self.lift_at(p))
    }

    /// The least and the greatest of a figure, at points spread over `region`.
    pub fn range_over(region: Region, figure: impl Fn(Point) -> Option<f64>) -> Option<(f64, f64)> {
        let (inner, ground) = (region.inner_point(), Ground::new(region));
        let shares = |count: u32| (0..count).map(move |step| (f64::from(step) + 0.5) / f64::from(count));
        let spread =
            iproduct!(shares(100), shares(12)).map(|(x, y)| ground.bounds().min + ground.bounds().size() * point(x, y));
        spread.filter(|&p| ground.contains(p)).chain(inner).filter_map(figure).minmax().into_option()
    }

    /// Of the clear height that cargo can stand in.
    pub fn height_range(&self) -> Option<(f64, f64)> {
        *self.height_range.get_or_init(|| Self::range_over(self.usable().clone(), |p| self.clear_height_at(p)))
    }

    /// "2.20 m", or "2.80 to 5.20 m".
    pub fn height_text(&self) -> Option<String> {
        let (least, most) = self.height_range()?;
        Some(if most - least < 0.001 { metres(most) } else { format!("{} to {}", decimals(least), metres(most)) })
    }

    /// Keep-clear zones and stowed panels.
    pub fn closed_to_cargo(&self) -> impl Iterator<Item = Region> {
        self.closed.regions(|closed| !matches!(closed, Closed::RaisedPanel { .. }))
    }

    /// Where some cargo may stand.
    pub fn usable(&self) -> &Region {
        self.usable.get_or_init(|| self.open().region().difference(&Region::union(self.closed_to_cargo())))
    }
}

fn platforms(deck: &Deck) -> Vec<Platform> {
    let raised = || deck.panels.iter().filter(|panel| !panel.position().stowed && panel.position().lift > 0.0);
    let lifts = raised().map(|panel| panel.position().lift).sorted_by(f64::total_cmp).dedup();
    let platform = |lift| {
        let panels = raised().filter(|panel| panel.position().lift == lift);
        let joined = Region::union(panels.map(|panel| Region::within(panel.outline.points())));
        Platform { lift, ground: Ground::new(joined.offset(PANEL_SEAM / 2.0, 1e-4).offset(-PANEL_SEAM / 2.0, 1e-4)) }
    };
    lifts.map(platform).collect()
}
