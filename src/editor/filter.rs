//! Which cargo is on show, and in what colours.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Editor;
use crate::model::{Leg, LotIndex, PerLot, Plan};
use crate::summary::{Class, ColourBy, Legend};

#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// The ship as it is on one leg, or with `None` all of the voyage's cargo at once.
    pub leg: Option<Leg>,
    /// `None` leaves it to [`ColourBy::usual`].
    pub colour_by: Option<ColourBy>,
    pub dimmed: BTreeSet<Class>,
    legend: Arc<Legend>,
    lots: PerLot<Presence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Presence {
    Ashore,
    Dimmed,
    Shown,
}

impl Filter {
    pub(super) fn new(plan: &Plan) -> Self {
        let legend = Arc::new(Legend::new(plan, ColourBy::usual(plan)));
        let lots = vec![Presence::Shown; plan.lots.len()].into();
        Self { leg: None, colour_by: None, dimmed: BTreeSet::new(), legend, lots }
    }

    pub(super) fn follow(&mut self, plan: &Plan) {
        self.leg = self.leg.filter(|&leg| plan.all_legs().includes(leg) && !plan.ports.is_empty());
        let legend = Legend::new(plan, self.colour_by.unwrap_or_else(|| ColourBy::usual(plan)));
        if legend.by != self.legend.by {
            self.dimmed.clear();
        }
        let presence = |lot: LotIndex| match plan.legs(&plan.lots[lot]).show_on(self.leg) {
            false => Presence::Ashore,
            true if self.dimmed.contains(&legend.entry(lot).class) => Presence::Dimmed,
            true => Presence::Shown,
        };
        self.lots = plan.lots.keys().map(presence).collect();
        self.legend = Arc::new(legend);
    }

    /// Made anew whenever the filter, the lots or the ports change.
    pub fn legend(&self) -> &Arc<Legend> {
        &self.legend
    }

    /// Aboard and not dimmed. Only such units can be picked.
    pub fn shows(&self, lot: LotIndex) -> bool {
        self.lots.get(lot).is_none_or(|&presence| presence == Presence::Shown)
    }

    pub fn dims(&self, lot: LotIndex) -> bool {
        self.lots.get(lot) == Some(&Presence::Dimmed)
    }
}

impl Editor {
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Units that go out of sight leave the selection, so that no edit touches what cannot be seen.
    pub fn change_filter(&mut self, change: impl FnOnce(&mut Filter)) {
        change(&mut self.filter);
        self.filter.follow(self.committed.plan());
        self.refresh_selection();
    }

    /// Changes the filter as little as it takes to show these lots.
    pub fn reveal(&mut self, lots: &[LotIndex]) {
        if lots.iter().any(|&lot| !self.filter.shows(lot)) {
            let legs: Vec<_> = lots.iter().map(|&lot| self.committed.profiles()[lot].legs).collect();
            self.change_filter(|filter| {
                filter.dimmed.clear();
                filter.leg = filter.leg.filter(|&leg| legs.iter().all(|legs| legs.includes(leg)));
            });
        }
    }
}
