//! Setting liftable panels on the canvas.

use super::{Editor, Spot, Tool};
use crate::geometry::{Bounds, Ground, Point, Region, Solid};
use crate::model::{Panel, PanelIndex};
use crate::wording::{counted, sentence};

impl Editor {
    /// The panel at a point of the sheet.
    pub fn panel_at(&self, on_sheet: Point) -> Option<PanelIndex> {
        let Spot { deck, at } = self.layout.spot(on_sheet);
        let covers = |panel: &Panel| {
            panel.outline.bounds().contains(at) && Ground::new(Region::within(panel.outline.points())).contains(at)
        };
        Some(PanelIndex { deck, index: self.plan().ship.decks[deck].panels.iter().position(covers)? })
    }

    /// Sets the panel that was clicked, or those that a box touches. Loaded ones stay, and the rest move.
    pub(super) fn set_panels(&mut self, from: Point, to: Point) {
        let Tool::Panels { position: wanted } = self.tool.clone() else { return };
        let mut chosen: Vec<_> = self.panel_at(from).filter(|_| from == to).into_iter().collect();
        // Upper decks first, to make room for the panels below them.
        for &deck in self.layout.rows().iter().filter(|_| from != to) {
            let area = Bounds::between(from, to).shifted(-self.layout.shift(deck));
            let panels = self.plan().ship.decks[deck].panels.iter().enumerate();
            chosen.extend(
                panels
                    .filter(|(_, panel)| panel.outline.bounds().meets(area))
                    .map(|(index, _)| PanelIndex { deck, index }),
            );
        }
        if chosen.is_empty() {
            return self.refuse("There is no liftable panel here.");
        }

        let mut refusals = Vec::new();
        let changed = self.change("Set panels", |plan| {
            for &which in &chosen {
                let panel = plan.ship.panel(which);
                let setting = match &wanted {
                    Some(name) => panel.positions.iter().position(|position| position.id == *name),
                    None => Some((panel.setting + 1) % panel.positions.len()),
                };
                match setting {
                    Some(setting) => refusals.extend(plan.set_panel(which, setting).err().map(sentence)),
                    None => refusals.push(format!("Panel {} has no such position", panel.id)),
                }
            }
        });
        if let (true, Some(first)) = (changed, refusals.first()) {
            self.refuse(format!("{} did not move. {first}.", counted(refusals.len(), "panel")));
        }
    }
}
