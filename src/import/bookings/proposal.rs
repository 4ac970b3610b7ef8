//! What a list would do to a plan.

use std::sync::Arc;

use itertools::Itertools;

use crate::model::{Lot, LotIndex, Plan, Port};
use crate::wording::{counted, thousands, tonnes};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cell}: {cause}")]
pub struct RowFault {
    /// The sheet's index, and the row's number.
    pub row: (usize, usize),
    /// "D19", with its sheet if several are read.
    pub cell: String,
    pub cause: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Booking {
    pub lot: Lot,
    /// The plan's lot that it revises.
    pub revises: Option<LotIndex>,
    /// "count 600 to 540", for each field that changes.
    pub changes: Vec<String>,
    /// By its status.
    pub is_cancelled: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Proposal {
    pub bookings: Vec<Booking>,
    /// A row with any of these is not among the bookings.
    pub faults: Vec<RowFault>,
    /// The plan's lots that no row names, not even a faulty one.
    pub absent: Vec<LotIndex>,
    /// What the list holds that was not read, and what was taken for granted where it is silent.
    pub remarks: Vec<String>,
    /// Each sheet and row that books nothing and is no fault, with the reason.
    pub passed_over: Vec<(String, String)>,
    /// Those that have to be explained, by [`Choices::statuses`].
    pub unclear_statuses: Vec<String>,
    /// Those that the list names and the voyage lacks, in an order that its cargo allows.
    pub lacking_ports: Vec<Port>,
}

impl Proposal {
    /// `cancelled` lots are kept with a count of 0, so that their placed units are flagged and not removed.
    pub fn apply(&self, plan: &mut Plan, cancelled: &[LotIndex]) {
        let lots = Arc::make_mut(&mut plan.lots);
        for Booking { lot, revises, .. } in &self.bookings {
            match revises {
                Some(index) => lots[*index] = lot.clone(),
                None => lots.push(lot.clone()),
            }
        }
        cancelled.iter().for_each(|&lot| lots[lot].count = Some(0));
    }

    pub fn faulty_rows(&self) -> usize {
        self.faults.iter().map(|fault| fault.row).dedup().count()
    }

    /// "17 rows read as bookings, 2 faulty; 3 rows or sheets passed over".
    pub fn account(&self) -> String {
        let (read, passed) = (counted(self.bookings.len(), "row"), thousands(self.passed_over.len()));
        format!("{read} read as bookings, {} faulty, {passed} passed over", thousands(self.faulty_rows()))
    }

    /// "17 lots, 3,736 units, 7,772.2 t: 1 added, 3 changed, 0 cancelled".
    pub fn summary(&self, cancelled: usize) -> String {
        let lots = || self.bookings.iter().map(|booking| &booking.lot);
        let units: usize = lots().map(|lot| lot.count.unwrap_or_default() as usize).sum();
        let weight = lots().map(|lot| f64::from(lot.count.unwrap_or_default()) * lot.weight.unwrap_or_default()).sum();
        let weight = match lots().filter(|lot| lot.weight.is_none()).count() {
            0 => tonnes(weight),
            all if all == self.bookings.len() => "no weights".into(),
            _ => format!("at least {}", tonnes(weight)),
        };
        let live = || self.bookings.iter().filter(|booking| !booking.is_cancelled);
        let added = live().filter(|booking| booking.revises.is_none()).count();
        let changed = live().filter(|booking| !booking.changes.is_empty()).count();
        let cancelled = cancelled + self.bookings.len() - live().count();
        let (lots, units) = (counted(self.bookings.len(), "lot"), counted(units, "unit"));
        format!("{lots}, {units}, {weight}: {added} added, {changed} changed, {cancelled} cancelled")
    }
}
