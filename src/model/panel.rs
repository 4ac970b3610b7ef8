//! The panels of liftable decks.

use std::sync::Arc;

use super::{Cause, DeckIndex, Fault, PanelIndex, Plan, Ship};
use crate::geometry::{Bounds, Grid, Ground, Ring, TOLERANCE};

#[derive(Clone, Debug, PartialEq)]
pub struct Panel {
    pub id: String,
    pub outline: Ring,
    /// From its top to its underside.
    pub depth: f64,
    pub positions: Vec<PanelPosition>,
    /// Which of the positions it is in, for the whole voyage.
    pub setting: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct PanelPosition {
    pub id: String,
    /// Of the panel's top, above its deck's floor.
    pub lift: f64,
    /// Closed to cargo.
    pub stowed: bool,
}

impl Panel {
    pub fn position(&self) -> &PanelPosition {
        &self.positions[self.setting]
    }

    /// Above its deck's floor.
    pub fn underside(&self) -> f64 {
        self.position().lift - self.depth
    }
}

impl Ship {
    pub fn panel(&self, panel: PanelIndex) -> &Panel {
        &self.decks[panel.deck].panels[panel.index]
    }

    /// Refuses a panel that has been raised into, or past, one of a deck above.
    pub(super) fn admit_panel_settings(&self) -> Result<(), Fault> {
        let panels: Vec<_> = self.decks.iter().flat_map(|deck| deck.panels.iter().map(move |p| (deck, p))).collect();
        let index = Grid::new(panels.iter().map(|(_, panel)| panel.outline.bounds()).collect());
        for &(deck, panel) in &panels {
            let floor = deck.floor.unwrap_or_default();
            for (upper_deck, upper) in index.all(panel.outline.bounds().grown(-TOLERANCE)).iter().map(|&i| panels[i]) {
                let upper_floor = upper_deck.floor.unwrap_or_default();
                if upper_floor > floor
                    && floor + panel.position().lift > upper_floor + upper.underside() + TOLERANCE
                    && panel.outline.region().intersection(&upper.outline.region()).area() > 0.01
                {
                    let cause = Cause::PanelsCollide { deck: upper_deck.id.clone(), panel: upper.id.clone() };
                    return Err(cause.at(format_args!("deck {}, panel {}", deck.id, panel.id)));
                }
            }
        }
        Ok(())
    }
}

impl Plan {
    /// How many units stand on a panel, on any leg.
    pub fn units_on_panel(&self, PanelIndex { deck, index: panel }: PanelIndex) -> usize {
        let ground = Ground::new(self.ship.decks[deck].panels[panel].outline.region());
        let near = self.stow[deck].iter().filter(|unit| {
            let lot = &self.lots[unit.lot];
            ground.bounds().grown(lot.length.max(lot.width)).contains(unit.pose.at)
        });
        near.filter(|unit| self.lots[unit.lot].shape().at(unit.pose.frame()).enters(&ground)).count()
    }

    /// Raises the panels over some areas of a deck, and those over them, until each has its `height` above the deck's
    /// floor clear. Gives how many that were.
    pub fn raise_panels_over(&mut self, deck: DeckIndex, areas: &[(Bounds, f64)]) -> Result<usize, Fault> {
        let ship = self.ship.clone();
        let floor = |deck: DeckIndex| ship.decks[deck].floor.unwrap_or_default();
        let mut tops: Vec<_> = areas.iter().map(|&(area, height)| (area, floor(deck) + height)).collect();
        let mut raised = Vec::new();
        for upper in ship.decks_from_top().into_iter().rev().filter(|&upper| floor(upper) > floor(deck)) {
            let below = tops.clone();
            for (index, panel) in ship.decks[upper].panels.iter().enumerate() {
                let under = below.iter().filter(|(area, _)| area.grown(-TOLERANCE).meets(panel.outline.bounds()));
                let lift = under.map(|(_, top)| top - floor(upper) + panel.depth - 1e-6).fold(0.0, f64::max);
                if panel.position().lift < lift {
                    let enough = panel.positions.iter().enumerate().filter(|(_, position)| position.lift >= lift);
                    let too_low =
                        || Cause::PanelTooLow.at(format_args!("deck {}, panel {}", ship.decks[upper].id, panel.id));
                    let (setting, position) =
                        enough.min_by(|a, b| a.1.lift.total_cmp(&b.1.lift)).ok_or_else(too_low)?;
                    tops.push((panel.outline.bounds(), floor(upper) + position.lift));
                    raised.push((PanelIndex { deck: upper, index }, setting));
                }
            }
        }
        raised.iter().rev().try_for_each(|&(panel, setting)| self.set_panel(panel, setting))?;
        Ok(raised.len())
    }

    pub fn set_panel(&mut self, which: PanelIndex, setting: usize) -> Result<(), Fault> {
        let PanelIndex { deck, index: panel } = which;
        let (deck_id, current) = (&self.ship.decks[deck].id, &self.ship.decks[deck].panels[panel]);
        if current.setting == setting {
            return Ok(());
        }
        if let units @ 1.. = self.units_on_panel(which) {
            return Err(Cause::Loaded(units).at(format_args!("deck {deck_id}, panel {}", current.id)));
        }
        let ship = Arc::make_mut(&mut self.ship);
        let was = std::mem::replace(&mut ship.decks[deck].panels[panel].setting, setting);
        ship.admit_panel_settings().inspect_err(|_| ship.decks[deck].panels[panel].setting = was)
    }
}
