//! Commands on whole blocks: split, swap and tidy, and the panels over them.

use rustc_hash::FxHashSet;

use super::carry::Grip;
use super::selection::centre_of;
use super::{Carry, Editor, Finding, Gesture, Revision, Spot, Tool};
use crate::check::Rule;
use crate::fill::{Flowing, from_the_open_end};
use crate::geometry::Segment;
use crate::model::{DeckIndex, Fault, Placement, Plan, Unit};
use crate::summary::blocks;
use crate::wording::{counted, thousands};

impl Editor {
    /// The selection, as its blocks of like cargo. Units that are locked are left out.
    pub fn selected_blocks(&self) -> Vec<Flowing> {
        let mut found = Vec::new();
        for units in self.selection.units.chunk_by(|a, b| a.deck == b.deck) {
            let deck = self.committed.deck(units[0].deck);
            let lots: FxHashSet<_> = units.iter().map(|own| own.unit.lot).collect();
            for block in blocks(deck, |lot| lots.contains(&lot)) {
                let units = block
                    .units
                    .iter()
                    .map(|&unit| deck.units[unit])
                    .filter(|unit| !unit.locked && self.selection.ids.contains(&unit.id));
                found.extend(Flowing::new(
                    &self.committed,
                    units.map(|unit| Placement { deck: deck.deck, unit }).collect(),
                ));
            }
        }
        found
    }

    /// Takes so many units from the open end of the selection in hand.
    pub fn split_off(&mut self, count: usize) {
        let Some(units) = self.movable() else { return };
        let deck = units[0].deck;
        let units = from_the_open_end(units.iter().filter(|own| own.deck == deck).map(|own| own.unit).collect());
        self.take_in_hand(units.into_iter().take(count).map(|unit| Placement { deck, unit }).collect());
    }

    /// Of the block that a line crosses, or of the selection if it crosses that, takes the smaller part in hand.
    pub(super) fn split_along(&mut self, deck: DeckIndex, line: Segment) {
        let view = self.committed.deck(deck);
        let near = view
            .index()
            .all(line.bounds().grown(1.0))
            .into_iter()
            .filter(|&unit| line.meets(view.index().bounds(unit).grown(0.5)));
        let crossed = near.map(|unit| view.units[unit]).filter(|unit| self.filter.shows(unit.lot));
        let rank = |unit: &Unit| (!self.selection.ids.contains(&unit.id), unit.pose.at.distance(line.at(0.5)) as u64);
        let block = crossed.min_by_key(rank).map(|unit| self.block_of(Placement { deck, unit })).unwrap_or_default();
        let units = block.iter().filter_map(|&id| self.plan().unit(id)).filter(|own| !own.unit.locked);
        let (left, right): (Vec<_>, Vec<_>) =
            units.partition(|own| line.vector().perp_dot(own.unit.pose.at - line.from) > 0.0);
        match std::cmp::min_by_key(left, right, Vec::len) {
            part if part.is_empty() => self.refuse("Draw the line across a block."),
            part => self.take_in_hand(part),
        }
    }

    /// They follow the pointer until a click.
    fn take_in_hand(&mut self, units: Vec<Placement>) {
        let Some(first) = units.first() else { return };
        self.set_tool(Tool::Select);
        self.select_whole(units.iter().map(|own| own.unit.id));
        let rest = self.committed.without(&units);
        let grabbed_at = Spot { deck: first.deck, at: centre_of(&rest, &units) };
        self.report(format!("{} in hand. Click where they are to go.", counted(units.len(), "unit")));
        self.gesture = Gesture::Carry(Carry::new("Split", Grip::Ghost, rest, units, grabbed_at).may_flow().into());
        self.follow_pointer();
    }

    /// Takes a plan in which some units have other places, and says what became of them.
    pub fn accept_rearranged(&mut self, name: &str, started_at: Revision, plan: Plan) {
        let moved = self.plan().units().filter(|own| plan.unit(own.unit.id).is_some_and(|now| now != *own)).count();
        let ashore = self.plan().unit_count() - plan.unit_count();
        match (self.accept(name, started_at, |own| *own = plan), moved, ashore) {
            (false, ..) => {}
            (_, 0, 0) => self.report("Nothing had to move."),
            (_, _, 0) => self.report(format!("Moved {}.", counted(moved, "unit"))),
            _ => self.refuse(format!(
                "Moved {}. {} found no place, and went back to the quay.",
                counted(moved, "unit"),
                thousands(ashore)
            )),
        }
    }

    /// The plan with the panels raised over a height finding's unit, and over the others of its lot on that deck that
    /// are too tall; and how many panels that is.
    pub fn with_panels_raised(&self, finding: &Finding) -> Option<Result<(Plan, usize), Fault>> {
        let deck = self.committed.deck(finding.deck.filter(|_| finding.rule == Rule::Height)?);
        let lot = deck.plan.unit_on(deck.deck, *finding.units.first()?)?.lot;
        let too_tall = self.verdict.on_deck(deck.deck).iter().filter(|own| own.rule == Rule::Height);
        let units =
            too_tall.filter_map(|own| deck.plan.unit_on(deck.deck, own.units[0])).filter(|unit| unit.lot == lot);
        let headroom = deck.profiles[lot].headroom?;
        let need = |unit: &Unit| {
            (self.committed.body(unit).footprint().bounds(), headroom + deck.site().lift_at(unit.pose.at))
        };
        let mut plan = self.plan().clone();
        let raised = plan.raise_panels_over(deck.deck, &units.map(need).collect::<Vec<_>>());
        (raised != Ok(0)).then(|| raised.map(|count| (plan, count)))
    }

    pub fn raise_panels(&mut self, finding: &Finding) {
        let Some(raised) = self.with_panels_raised(finding) else { return };
        if let Some((plan, count)) = self.told("Raise the panels", raised)
            && self.change("Raise the panels", |own| *own = plan)
        {
            self.report(format!("Raised {}.", counted(count, "panel")));
        }
    }
}
