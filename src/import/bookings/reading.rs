//! Reads a list against a plan, and accounts for every sheet and row of it.

use std::collections::{HashMap, HashSet};

use itertools::Itertools;

use super::figures::FigureReader;
use super::identity::{Identity, Mention, booking_of, identify};
use super::lines::{Line, Role, wrong_totals};
use super::ports::PortFinder;
use super::remarks::remarks;
use super::rows::RowReader;
use super::sheet::Row;
use super::words::means_petrol;
use super::{Booking, Choices, Field, HiddenRows, List, ListError, Mapping, Proposal, RowFault, Status};
use crate::import::value::Value;
use crate::model::{Limit, Lot, LotIndex, Plan};
use crate::progress::Progress;
use crate::wording::listed;

/// No more are asked about at once.
const MOST_STATUSES: usize = 20;

/// A row that books something.
struct Entry<'a> {
    reader: &'a RowReader<'a>,
    row: &'a Row,
    under: Option<&'a String>,
}

/// What is being made of a list.
struct Reading<'a> {
    list: &'a List,
    names_sheets: bool,
    proposal: Proposal,
}

impl List {
    pub fn propose(&self, choices: &Choices, plan: &Plan, progress: &Progress) -> Result<Proposal, ListError> {
        let mappings = self.mappings(choices)?;
        mappings.iter().find_map(|mapping| mapping.doubt.clone()).map_or(Ok(()), Err)?;
        let mut reading = Reading { list: self, names_sheets: mappings.len() > 1, proposal: Proposal::default() };
        let lines: Vec<_> = mappings.iter().map(|mapping| reading.lines(mapping, choices)).try_collect()?;
        reading.pass_over_other_sheets(&mappings);

        let ports = PortFinder::new(plan.ports.iter().cloned());
        let (mut readers, mut guesses) = (Vec::new(), Vec::new());
        for (mapping, lines) in mappings.iter().zip(&lines) {
            let rows = lines.iter().filter(|line| line.is_booking()).map(|line| &line.row).collect_vec();
            admit_columns(mapping, &rows, plan)?;
            let figures = FigureReader::new(mapping, &rows, choices)?;
            guesses.extend(figures.guesses(choices));
            let sheet_port = ports.find(&self.sheets[mapping.sheet].name).ok().flatten();
            let gas_is_lpg = rows.iter().any(|row| means_petrol(&mapping.text(row, Field::Power)));
            readers.push(RowReader { plan, mapping, choices, ports: &ports, figures, sheet_port, gas_is_lpg });
        }
        let mut entries = Vec::new();
        for (reader, lines) in readers.iter().zip(&lines) {
            reading.check_totals(reader, lines);
            for line in lines {
                if let Role::Booking { under } = &line.role {
                    entries.push(Entry { reader, row: &line.row, under: under.as_ref() });
                }
            }
        }
        reading.book(&entries, plan, progress)?;

        let mut proposal = reading.proposal;
        proposal.faults.sort_by_key(|fault| fault.row);
        let text = |entry: &Entry, field| entry.reader.mapping.text(entry.row, field);
        proposal.lacking_ports =
            ports.lacking(entries.iter().map(|entry| [Field::Load, Field::Discharge].map(|field| text(entry, field))));
        let uncounted = entries
            .iter()
            .filter(|entry| [Field::Count, Field::Loaded].iter().all(|&field| text(entry, field).is_empty()))
            .count();
        proposal.remarks.extend(remarks(&mappings, uncounted, guesses, &proposal.bookings, plan));
        Ok(proposal)
    }
}

fn admit_columns(mapping: &Mapping, rows: &[&Row], plan: &Plan) -> Result<(), ListError> {
    let known: HashSet<_> = plan
        .lots
        .iter()
        .flat_map(|lot| [Some(lot.id.as_str()), booking_of(&lot.id)])
        .flatten()
        .map(str::to_uppercase)
        .collect();
    let revises = |column: usize| rows.iter().any(|row| known.contains(&row.get(column).to_string().to_uppercase()));
    // Lots that were booked by VIN would be added again under their booking numbers, or the other way round.
    if let Some(own) = mapping.column(Field::Id).filter(|&own| !revises(own))
        && let Some(&other) = mapping.id_columns.iter().find(|&&other| revises(other))
    {
        let [first, second] = [other, own].map(|column| mapping.headers[column].clone());
        return Err(ListError::TwoColumns { field: Field::Id, first, second });
    }
    let lacking = [Field::Length, Field::Width].into_iter().find(|&field| mapping.column(field).is_none());
    match lacking.filter(|_| !mapping.column(Field::Id).is_some_and(revises)) {
        Some(field) => {
            Err(ListError::MissingColumn { field, row: mapping.header_row, headers: mapping.named_headers() })
        }
        None => Ok(()),
    }
}

impl Reading<'_> {
    /// "row 4", or a cell's name, with its sheet if several are read.
    fn place(&self, mapping: &Mapping, row: &Row, column: Option<usize>) -> String {
        let place = column.map_or(format!("row {}", row.number), |column| row.cell_name(column));
        if self.names_sheets { format!("{}, {place}", self.list.sheets[mapping.sheet].name) } else { place }
    }

    fn pass_over(&mut self, mapping: &Mapping, row: &Row, reason: impl Into<String>) {
        self.proposal.passed_over.push((self.place(mapping, row, None), reason.into()));
    }

    fn fault(&mut self, mapping: &Mapping, row: &Row, column: Option<usize>, cause: impl Into<String>) {
        let cell = self.place(mapping, row, column);
        self.proposal.faults.push(RowFault { row: (mapping.sheet, row.number), cell, cause: cause.into() });
    }

    fn pass_over_other_sheets(&mut self, mappings: &[Mapping]) {
        for (index, sheet) in self.list.sheets.iter().enumerate() {
            let reason = match sheet.is_hidden {
                _ if mappings.iter().any(|mapping| mapping.sheet == index) => continue,
                _ if sheet.rows.is_empty() => "it is empty",
                true => "it is hidden",
                false => "it was not chosen, or has no table of bookings",
            };
            self.proposal.passed_over.push((format!("sheet {}", sheet.name), reason.into()));
        }
    }

    /// The rows under a sheet's header. Those that book nothing are accounted for here.
    fn lines(&mut self, mapping: &Mapping, choices: &Choices) -> Result<Vec<Line>, ListError> {
        let sheet = &self.list.sheets[mapping.sheet];
        for row in sheet.rows.iter().take_while(|row| row.number < mapping.header_row) {
            self.pass_over(mapping, row, "it is above the header");
        }
        let mut lines = mapping.lines(sheet);
        let is_struck = |row: &Row| {
            Field::all()
                .filter_map(|field| mapping.column(field))
                .any(|column| row.struck.contains(&column) && *row.get(column) != Value::Empty)
        };
        let mut marked = lines
            .iter_mut()
            .filter(|line| line.is_booking() && (line.row.is_hidden || is_struck(&line.row)))
            .peekable();
        match choices.hidden_rows {
            None if marked.peek().is_some() => {
                return Err(ListError::HiddenRows(listed(
                    marked.map(|line| self.place(mapping, &line.row, None)),
                    "and",
                )));
            }
            Some(HiddenRows::Skip) => marked.for_each(|line| line.role = Role::Skipped),
            _ => {}
        }
        for line in &lines {
            match &line.role {
                Role::PassedOver(reason) => self.pass_over(mapping, &line.row, reason),
                Role::Skipped => self.pass_over(mapping, &line.row, "it is hidden or struck out"),
                Role::Booking { .. } | Role::Total => {}
            }
        }
        Ok(lines)
    }

    fn check_totals(&mut self, reader: &RowReader, lines: &[Line]) {
        let counts =
            |row: &Row| reader.status(row, None) != Ok(Status::Cancelled) && !row.is_hidden && row.struck.is_empty();
        let wrong: HashMap<_, _> = wrong_totals(reader.mapping, &reader.figures, lines, counts);
        for Line { row, .. } in lines.iter().filter(|line| line.role == Role::Total) {
            match wrong.get(&row.number) {
                Some((stated, read)) => {
                    let cause = format!("the total is {stated}, but the rows above come to {read}");
                    self.fault(reader.mapping, row, reader.mapping.column(Field::Count), cause);
                }
                None => self.pass_over(reader.mapping, row, "a total"),
            }
        }
    }

    fn book(&mut self, entries: &[Entry], plan: &Plan, progress: &Progress) -> Result<(), ListError> {
        if entries.is_empty() {
            return Err(ListError::Empty);
        }
        if Limit::LOTS.admit(entries.len()).is_err() {
            return Err(ListError::TooLarge(Limit::LOTS.name));
        }
        let mention = |entry: &Entry| Mention {
            booking: entry.reader.mapping.text(entry.row, Field::Id),
            lot: entry.reader.lot(entry.row, None).0,
        };
        let identities = identify(plan, &entries.iter().map(mention).collect_vec());
        let mut named = HashSet::new();
        for (done, (entry, identity)) in entries.iter().zip(identities).enumerate() {
            progress.report(done, entries.len())?;
            let mapping = entry.reader.mapping;
            let cause = match identity {
                Identity::Known(lot) => {
                    named.insert(lot);
                    self.book_one(entry, Some(lot), plan.lots[lot].id.clone());
                    continue;
                }
                Identity::New(id) => {
                    self.book_one(entry, None, id);
                    continue;
                }
                Identity::Repeats(first) => {
                    let first = self.place(entries[first].reader.mapping, entries[first].row, None);
                    format!(
                        "booking {} is in {first} too, with the same cargo; make one line of the two",
                        mapping.text(entry.row, Field::Id)
                    )
                }
                Identity::Unclear(lots) => {
                    named.extend(&lots);
                    let ids = listed(lots.iter().map(|&lot| &plan.lots[lot].id), "or");
                    format!("it could be new, or revise lot {ids}; give it that as its booking number, or a new one")
                }
            };
            self.fault(mapping, entry.row, mapping.column(Field::Id), cause);
        }
        let is_open = |lot: &Lot| lot.count != Some(0) && !plan.is_record(lot);
        self.proposal.absent =
            plan.lots.keys().filter(|lot| !named.contains(lot) && is_open(&plan.lots[*lot])).collect();
        let added = self.proposal.bookings.iter().filter(|booking| booking.revises.is_none()).count();
        Limit::LOTS.admit(plan.lots.len() + added).map_err(|_| ListError::TooLarge(Limit::LOTS.name))
    }

    fn book_one(&mut self, &Entry { reader, row, under }: &Entry, revises: Option<LotIndex>, id: String) {
        let (mapping, plan) = (reader.mapping, reader.plan);
        // In text, a stray separator shifts the rest of a row.
        let header = &self.list.sheets[mapping.sheet].rows[mapping.first - 1];
        if row.cells.len() > mapping.headers.len() && row.width > header.width {
            let cause =
                "the row has more cells than the header; put quotes round text or numbers with a separator in them";
            return self.fault(mapping, row, Some(row.cells.len() - 1), cause);
        }
        let old = revises.map(|index| &plan.lots[index]);
        let (mut lot, mut faults) = reader.lot(row, old);
        let status = reader.status(row, under);
        if let Err((field, text)) = &status {
            faults.push((*field, format!("it is not clear whether \"{text}\" leaves the line booked or cancelled")));
            if self.proposal.unclear_statuses.len() < MOST_STATUSES && !self.proposal.unclear_statuses.contains(text) {
                self.proposal.unclear_statuses.push(text.clone());
            }
        }
        let is_cancelled = status == Ok(Status::Cancelled);
        if is_cancelled && old.is_none() && !faults.is_empty() {
            return self.pass_over(mapping, row, "it is cancelled, and was never booked");
        }
        if !faults.is_empty() {
            return faults
                .into_iter()
                .for_each(|(field, cause)| self.fault(mapping, row, mapping.column(field), cause));
        }
        lot = Lot { id, count: if is_cancelled { Some(0) } else { lot.count }, ..lot };
        if let Some(old) = old.filter(|old| plan.is_record(old)) {
            let record = Lot { count: lot.count, loaded: lot.loaded, ..old.clone() };
            if record != lot {
                self.proposal
                    .remarks
                    .push(format!("{} has sailed, so only its booked and loaded figures are taken.", old.id));
            }
            lot = record;
        }
        let changes = old.map(|old| old.changes_to(&lot)).unwrap_or_default();
        self.proposal.bookings.push(Booking { lot, revises, changes, is_cancelled });
    }
}
