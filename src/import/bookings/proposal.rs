//! What a list would do to a plan.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;

use super::figures::FigureReader;
use super::remarks::remarks;
use super::{Choices, Field, List, ListError, Mapping, rows};
use crate::model::{Limit, Lot, LotIndex, Plan};
use crate::progress::Progress;
use crate::wording::{counted, tonnes};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{cell}: {cause}")]
pub struct RowFault {
    pub row: usize,
    /// "D19".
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
}

impl List {
    pub fn propose(
        &self,
        mapping: &Mapping,
        choices: &Choices,
        plan: &Plan,
        progress: &Progress,
    ) -> Result<Proposal, ListError> {
        mapping.doubt.clone().map_or(Ok(()), Err)?;
        let rows =
            self.sheets[mapping.sheet].rows[mapping.first..].iter().filter(|row| mapping.is_booking(row)).collect_vec();
        // Booking numbers are typed in either case. Where a plan has ids that differ only so, the exact one wins.
        let known: HashMap<_, _> = plan
            .lots
            .iter_enumerated()
            .map(|(index, lot)| (lot.id.to_uppercase(), index))
            .chain(plan.lots.iter().map(|lot| lot.id.clone()).zip(plan.lots.keys()))
            .collect();
        let find = |id: &str| known.get(id).or_else(|| known.get(&id.to_uppercase())).copied();
        let ids = rows.iter().map(|row| mapping.text(row, Field::Id)).collect_vec();
        // Lots that were booked by VIN would be added again under their booking numbers, or the other way round.
        let revises = |column: usize| rows.iter().any(|row| find(&row.get(column).to_string()).is_some());
        if let Some(own) = mapping.column(Field::Id).filter(|&own| !revises(own))
            && let Some(&other) = mapping.id_columns.iter().find(|&&other| revises(other))
        {
            let [first, second] = [other, own].map(|column| mapping.headers[column].clone());
            return Err(ListError::TwoColumns { field: Field::Id, first, second });
        }
        let lacking = [Field::Length, Field::Width].into_iter().find(|&field| mapping.column(field).is_none());
        if let Some(field) = lacking.filter(|_| !ids.iter().any(|id| find(id).is_some())) {
            return Err(ListError::MissingColumn { field, row: mapping.header_row, headers: mapping.named_headers() });
        }
        if rows.is_empty() {
            return Err(ListError::Empty);
        }
        if Limit::LOTS.admit(plan.lots.len() + ids.iter().filter(|id| find(id).is_none()).count()).is_err() {
            return Err(ListError::TooLarge(Limit::LOTS.name));
        }

        let figures = FigureReader::new(mapping, &rows, choices)?;
        let taken: HashSet<_> = ids.iter().map(|id| id.to_uppercase()).collect();
        let mut made_ids =
            (1..).map(|number| format!("L{number}")).filter(|id| !taken.contains(id) && find(id).is_none());
        let (mut proposal, mut first_rows) = (Proposal::default(), HashMap::new());
        for (done, (row, id)) in rows.iter().zip(&ids).enumerate() {
            progress.report(done, rows.len())?;
            let (revises, id) =
                (find(id), if id.is_empty() { made_ids.next().unwrap_or_default() } else { id.clone() });
            let old = revises.map(|index| &plan.lots[index]);
            let id = old.map_or(id, |old| old.id.clone());
            let fault = |column: Option<usize>, cause| {
                let cell = column.map_or(format!("row {}", row.number), |column| row.cell_name(column));
                RowFault { row: row.number, cell, cause }
            };
            let first = *first_rows.entry(old.map_or(id.to_uppercase(), |old| old.id.clone())).or_insert(row.number);
            match rows::lot(plan, mapping, &figures, row, old) {
                _ if self.is_text && row.cells.len() > mapping.headers.len() => {
                    let cause = "the row has more cells than the header; put quotes round text or numbers with a separator in them";
                    proposal.faults.push(fault(Some(row.cells.len() - 1), cause.into()));
                }
                _ if first != row.number => {
                    proposal.faults.push(fault(
                        mapping.column(Field::Id),
                        format!("booking {id} is in row {first} too; give each line its own number"),
                    ));
                }
                Ok(lot) => {
                    let lot = Lot { id, ..lot };
                    proposal.bookings.push(Booking {
                        changes: old.map(|old| changes(old, &lot)).unwrap_or_default(),
                        lot,
                        revises,
                    });
                }
                Err(faults) => {
                    proposal.faults.extend(faults.into_iter().map(|(field, cause)| fault(mapping.column(field), cause)))
                }
            }
        }
        let named: HashSet<_> = ids.iter().filter_map(|id| find(id)).collect();
        proposal.absent =
            plan.lots.keys().filter(|lot| !named.contains(lot) && plan.lots[*lot].count != Some(0)).collect();
        let booked = proposal.bookings.iter().map(|booking| &booking.lot).collect_vec();
        let added = proposal
            .bookings
            .iter()
            .filter(|booking| booking.revises.is_none())
            .map(|booking| &booking.lot)
            .collect_vec();
        proposal.remarks = remarks(mapping, &rows, figures.guesses(choices), &booked, &added, plan);
        Ok(proposal)
    }
}

fn changes(old: &Lot, new: &Lot) -> Vec<String> {
    let fields = |lot: &Lot| {
        let figure = |figure: Option<f64>| figure.map(|figure| figure.to_string());
        [
            ("name", lot.name.clone()),
            ("count", lot.count.map(|count| count.to_string())),
            ("length", figure(Some(lot.length))),
            ("width", figure(Some(lot.width))),
            ("height", figure(lot.height)),
            ("weight", figure(lot.weight)),
            ("axle load", figure(lot.axle_load)),
            ("load port", lot.load.clone()),
            ("discharge port", lot.discharge.clone()),
            ("power", lot.power.map(|power| power.name().to_lowercase())),
        ]
    };
    let changed = fields(old).into_iter().zip(fields(new)).filter(|(old, new)| old != new);
    changed
        .map(|((name, old), (_, new))| {
            format!("{name} {} to {}", old.unwrap_or("none".into()), new.unwrap_or("none".into()))
        })
        .collect()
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

    /// "17 lots, 3,736 units, 7,772.2 t: 1 added, 3 changed, 0 cancelled".
    pub fn summary(&self, cancelled: usize) -> String {
        let lots = || self.bookings.iter().map(|booking| &booking.lot);
        let units: usize = lots().map(|lot| lot.count.unwrap_or_default() as usize).sum();
        let weight = lots().map(|lot| f64::from(lot.count.unwrap_or_default()) * lot.weight.unwrap_or_default()).sum();
        let at_least = if lots().any(|lot| lot.weight.is_none()) { "at least " } else { "" };
        let added = self.bookings.iter().filter(|booking| booking.revises.is_none()).count();
        let changed = self.bookings.iter().filter(|booking| !booking.changes.is_empty()).count();
        let (lots, units) = (counted(self.bookings.len(), "lot"), counted(units, "unit"));
        format!(
            "{lots}, {units}, {at_least}{}: {added} added, {changed} changed, {cancelled} cancelled",
            tonnes(weight)
        )
    }
}
