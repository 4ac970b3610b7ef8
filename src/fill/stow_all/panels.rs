//! Liftable panels: all are taken out of the way while tall cargo is placed, and then lowered as far as it allows.

use std::sync::Arc;

use itertools::Itertools;

use super::ground::reached_ground;
use crate::check::{Inspection, Profile, exceeds};
use crate::geometry::{Bounds, point};
use crate::model::{DeckIndex, Panel, PanelIndex, PanelPosition, Plan, Ship};

/// In metres beyond a landing: where a car turns.
const APRON: f64 = 6.0;

/// Ground on which something stands or is driven, and the height that it needs there.
#[derive(Clone, Copy, Debug)]
pub(super) struct Headroom {
    pub deck: DeckIndex,
    pub area: Bounds,
    pub height: f64,
}

/// The panels that are free to move, from the lowest deck up.
pub(super) struct Panels {
    movable: Vec<PanelIndex>,
    /// With the settings that the planner gave.
    given: Arc<Ship>,
}

fn floor(ship: &Ship, deck: DeckIndex) -> f64 {
    ship.decks[deck].floor.unwrap_or_default()
}

fn overlap(a: Bounds, b: Bounds) -> bool {
    a.grown(-0.01).meets(b)
}

/// Its settings, from the lowest up.
fn settings(panel: &Panel) -> impl DoubleEndedIterator<Item = usize> + use<'_> {
    (0..panel.positions.len()).sorted_by(|&a, &b| panel.positions[a].lift.total_cmp(&panel.positions[b].lift))
}

fn set(ship: &mut Ship, panel: PanelIndex, setting: usize) {
    ship.decks[panel.deck].panels[panel.index].setting = setting;
}

impl Panels {
    /// Those that no cargo stands on or is driven over, by the `needs` of the cargo that is aboard.
    pub fn new(plan: &Plan, needs: &[Headroom], may_move: bool) -> Self {
        let (ship, decks) = (&plan.ship, plan.ship.decks_from_top().into_iter().rev());
        let all =
            decks.flat_map(|deck| (0..ship.decks[deck].panels.len()).map(move |index| PanelIndex { deck, index }));
        let used = needs.iter().into_group_map_by(|need| need.deck);
        let is_free = |index: &PanelIndex| {
            let panel = ship.panel(*index).outline.bounds().grown(0.5);
            !used.get(&index.deck).is_some_and(|needs| needs.iter().any(|need| need.area.meets(panel)))
        };
        Self { movable: all.filter(|index| may_move && is_free(index)).collect(), given: ship.clone() }
    }

    /// Whether a deck's floor is settled.
    pub fn leave_alone(&self, deck: DeckIndex) -> bool {
        self.movable.iter().all(|index| index.deck != deck)
    }

    /// Every movable panel as high as it goes under those above it. If it `spares_landings`, none is stowed that the rest
    /// of its deck is reached by.
    pub fn raised(&self, plan: &Plan, spares_landings: bool) -> Plan {
        let mut ship = Ship::clone(&self.given);
        for &index in self.movable.iter().rev() {
            let (panel, own_floor) = (ship.panel(index), floor(&ship, index.deck));
            let upper_decks = ship.decks.keys().filter(|&deck| floor(&ship, deck) > own_floor);
            let undersides = upper_decks.flat_map(|deck| {
                let above = ship.decks[deck]
                    .panels
                    .iter()
                    .filter(|upper| overlap(upper.outline.bounds(), panel.outline.bounds()));
                above.map(|upper| floor(&ship, deck) + upper.underside()).collect_vec()
            });
            let room = undersides.fold(f64::INFINITY, f64::min) - own_floor;
            let mut landings =
                self.given.landings(&self.given.decks[index.deck].id).map(|(_, landing, _)| landing.bounds());
            let apron = |landing: Bounds| Bounds::centred(landing.centre(), landing.size() + point(2.0 * APRON, 0.0));
            let is_spared = spares_landings && landings.any(|landing| overlap(apron(landing), panel.outline.bounds()));
            let may_be =
                |position: &PanelPosition| !(exceeds(position.lift, room + 0.001) || is_spared && position.stowed);
            let highest = settings(panel).rfind(|&setting| may_be(&panel.positions[setting]));
            let setting = highest.unwrap_or(panel.setting);
            set(&mut ship, index, setting);
        }
        if ship == *self.given { plan.clone() } else { Plan { ship: Arc::new(ship), ..plan.clone() } }
    }

    /// The height that a deck can be given all over with no panel stowed.
    pub fn height_unstowed(&self, deck: DeckIndex) -> f64 {
        let rise = |index: &PanelIndex| floor(&self.given, index.deck) - floor(&self.given, deck);
        let room_under = |index: &PanelIndex| {
            let panel = self.given.panel(*index);
            let lifts = panel.positions.iter().filter(|position| !position.stowed).map(|position| position.lift);
            rise(index) + lifts.fold(0.0, f64::max) - panel.depth
        };
        self.movable.iter().filter(|index| rise(index) > 0.0).map(room_under).fold(f64::INFINITY, f64::min)
    }

    /// The panels next above a deck that the `needs` leave open to cargo.
    pub fn still_open_over(&self, raised: &Ship, deck: DeckIndex, needs: &[Headroom]) -> Vec<Bounds> {
        let ship = self.lowest(raised, needs, &[]);
        let above = self.movable.iter().filter(|index| floor(&ship, index.deck) > floor(&ship, deck));
        let next = above.clone().map(|index| index.deck).next();
        let panels = above.filter(|index| Some(index.deck) == next).map(|&index| ship.panel(index));
        panels.filter(|panel| !panel.position().stowed).map(|panel| panel.outline.bounds()).collect()
    }

    /// The inspection with each panel as low as the `needs` allow. Cars cannot drive up a step, so a deck's panels all go
    /// half way up together where that keeps more ground for a `car`.
    pub fn lowered(&self, inspection: &Inspection, needs: &[Headroom], car: Option<&Profile>) -> Inspection {
        let with = |least_lifts: &[(DeckIndex, f64)]| {
            let ship = self.lowest(&inspection.plan().ship, needs, least_lifts);
            let ship = if ship == *self.given { self.given.clone() } else { Arc::new(ship) };
            inspection.follow(Plan { ship, ..inspection.plan().clone() })
        };
        let (mut least_lifts, mut best) = (Vec::new(), with(&[]));
        let Some(car) = car else { return best };
        let kept =
            |inspection: &Inspection| inspection.decks().map(|deck| reached_ground(deck, car).area()).sum::<f64>();
        let ship = best.plan().ship.clone();
        let half_way = self.movable.iter().map(|&index| (index.deck, ship.panel(index).position()));
        let half_way = half_way.filter(|(_, position)| position.lift > 0.0 && !position.stowed);
        for level in half_way.map(|(deck, position)| (deck, position.lift)).dedup() {
            let tried = with(&[&least_lifts[..], &[level]].concat());
            if kept(&tried) > kept(&best) + 1.0 {
                least_lifts.push(level);
                best = tried;
            }
        }
        best
    }

    /// The ways were found under the `raised` panels, so none need go higher than that, however near a way passes.
    fn lowest(&self, raised: &Ship, needs: &[Headroom], least_lifts: &[(DeckIndex, f64)]) -> Ship {
        let mut ship = Ship::clone(&self.given);
        for (deck, panels) in &self.movable.iter().chunk_by(|index| index.deck) {
            let own_floor = floor(&ship, deck);
            // Each place below, with the level that must stay clear over it.
            let cargo = needs.iter().filter(|need| floor(&ship, need.deck) < own_floor);
            let mut below = cargo
                .map(|need| (need.area, floor(&ship, need.deck) + need.height))
                .filter(|&(_, top)| top > own_floor - 2.0)
                .collect_vec();
            for lower in ship.decks.keys().filter(|&lower| floor(&ship, lower) < own_floor) {
                let top = |panel: &Panel| (panel.outline.bounds(), floor(&ship, lower) + panel.position().lift - 0.001);
                below.extend(ship.decks[lower].panels.iter().map(top));
            }
            let least_lift =
                least_lifts.iter().filter(|(own, _)| *own == deck).map(|&(_, lift)| lift).fold(0.0, f64::max);
            for &index in panels {
                let panel = ship.panel(index);
                let tops = below.iter().filter(|(area, _)| overlap(panel.outline.bounds(), *area)).map(|&(_, top)| top);
                let lift = (tops.fold(f64::MIN, f64::max) - own_floor + panel.depth)
                    .max(least_lift)
                    .min(raised.panel(index).position().lift);
                let lowest = settings(panel).find(|&setting| !exceeds(lift, panel.positions[setting].lift));
                let setting = lowest.or(settings(panel).next_back()).unwrap_or(panel.setting);
                set(&mut ship, index, setting);
            }
        }
        ship
    }
}
