//! `import-cargo` and `import-deck`.

use std::path::Path;

use itertools::Itertools;

use super::args::{ImportCargo, ImportDeck};
use super::{Failure, Outcome, Ran, documents, print_lines, say};
use crate::format;
use crate::import::Measure;
use crate::import::bookings::{Choices, List, ListError};
use crate::import::drawing::{Drawing, DrawingError};
use crate::progress::Progress;
use crate::wording::counted;

/// A terminal is not helped by ten thousand lines of the same fault.
const MOST_FAULTS: usize = 200;

/// With the option that settles it, where one does.
fn failure(path: &Path, error: impl std::fmt::Display, option: Option<String>) -> Failure {
    match option {
        Some(option) => Failure::WrongCall(format!("{}: {error} (use {option})", path.display())),
        None => Failure::Unreadable(format!("{}: {error}", path.display())),
    }
}

fn say_some(mut lines: impl Iterator<Item = String>) {
    lines.by_ref().take(MOST_FAULTS).for_each(say);
    if let more @ 1.. = lines.count() {
        say(format_args!("and {more} more"));
    }
}

pub(super) fn cargo(call: ImportCargo) -> Ran {
    let (mut plan, target) = call.output.revise(&call.plan)?;
    if let Some(ports) = &call.ports {
        if !plan.ports.is_empty() {
            return Err(Failure::WrongCall("--ports: the plan has its ports already".into()));
        }
        documents::enter_ports(&mut plan, ports)?;
    }
    let refused = |error: ListError| match &error {
        ListError::MissingColumn { field, .. } | ListError::TwoColumns { field, .. } => {
            failure(&call.list, format_args!("{error} (name it with --column {}=HEADER)", field.key()), None)
        }
        ListError::UnknownUnit { kind, .. } => failure(&call.list, &error, Some(format!("--{kind}-unit"))),
        ListError::SeveralSheets(_) | ListError::NoSuchSheet { .. } => {
            failure(&call.list, &error, Some("--sheet NAME for each".into()))
        }
        ListError::HiddenRows(_) => failure(&call.list, &error, Some("--hidden-rows keep or skip".into())),
        ListError::NoSuchColumn { .. } => failure(&call.list, &error, Some("--column FIELD=HEADER".into())),
        _ => failure(&call.list, &error, None),
    };
    let choices = Choices {
        sheets: call.sheets,
        hidden_rows: call.hidden_rows,
        statuses: call.statuses,
        columns: call.columns,
        length_unit: call.length_unit,
        weight_unit: call.weight_unit,
    };
    let mut list = List::read(&format::read_bytes(&call.list)?).map_err(refused)?;
    match (call.encoding, list.encoding()) {
        (Some(named), _) => list = list.in_encoding(named).map_err(refused)?,
        (None, Some(guessed)) => {
            say(format_args!("Read as {}; if names come out wrong, use --encoding.", guessed.name()))
        }
        (None, None) => {}
    }
    let proposal = list.propose(&choices, &plan, &Progress::default()).map_err(refused)?;
    if plan.ports.is_empty() && !proposal.lacking_ports.is_empty() {
        let found = proposal.lacking_ports.iter().map(|port| &port.id).join(",");
        let text = "the plan has no ports yet; check the calling order of those that the list names";
        return Err(failure(&call.list, text, Some(format!("--ports \"{found}\""))));
    }
    proposal.remarks.iter().for_each(say);
    say_some(proposal.passed_over.iter().map(|(place, reason)| format!("Passed over {place}: {reason}.")));
    say_some(proposal.faults.iter().map(|fault| format!("{}: {fault}", call.list.display())));
    if let Some(status) = proposal.unclear_statuses.first() {
        say(format_args!(
            "Say what a status means with --status \"{status}=booked\" or --status \"{status}=cancelled\"."
        ));
    }
    say(format_args!("{}.", proposal.account()));
    let faulty = counted(proposal.faulty_rows(), "faulty row");
    if !proposal.faults.is_empty() && !call.skip_bad_rows {
        return Err(failure(
            &call.list,
            format_args!("{faulty}, so nothing was written; mend them, or use --skip-bad-rows"),
            None,
        ));
    }

    let cancelled = if call.cancel_missing { &proposal.absent[..] } else { &[] };
    proposal.apply(&mut plan, cancelled);
    plan.validate().map_err(|fault| failure(&call.list, fault, None))?;
    target.write(format::plan_text(&plan))?;

    let booked = proposal.bookings.iter().filter_map(|booking| match booking.revises {
        _ if booking.is_cancelled => Some(format!("cancelled  {}", booking.lot.full_title())),
        None => Some(format!(
            "added      {}: {}",
            booking.lot.full_title(),
            counted(booking.lot.count.unwrap_or_default() as usize, "unit")
        )),
        Some(_) => (!booking.changes.is_empty())
            .then(|| format!("changed    {}: {}", booking.lot.full_title(), booking.changes.join(", "))),
    });
    let absent = proposal.absent.iter().map(|&lot| match call.cancel_missing {
        true => format!("cancelled  {}", plan.lots[lot].full_title()),
        false => format!("kept       {}: not in this list", plan.lots[lot].full_title()),
    });
    let totals = crate::summary::lot_totals(&plan)
        .into_iter()
        .zip(plan.lots.iter())
        .filter(|(total, _)| !total.has_sailed && total.surplus() > 0);
    let surplus = totals.map(|(total, lot)| {
        format!("overbooked {}: {} placed but no longer booked", lot.full_title(), counted(total.surplus(), "unit"))
    });
    let skipped = if proposal.faults.is_empty() { String::new() } else { format!("; {faulty} skipped") };
    print_lines(booked.chain(absent).chain(surplus).chain([proposal.summary(cancelled.len()) + &skipped]))?;
    Ok(Outcome::AllWell)
}

pub(super) fn deck(call: ImportDeck) -> Ran {
    let target = call.output.fresh()?;
    let refused = |error: DrawingError| match &error {
        DrawingError::NoUnits | DrawingError::OddSize(_) | DrawingError::TooLong(_) => {
            failure(&call.drawing, &error, Some("--units mm, cm, m, in or ft".into()))
        }
        DrawingError::Nested(_) | DrawingError::MostlyObstacle | DrawingError::NoSuchLayer { .. } => {
            failure(&call.drawing, &error, Some("--layer NAME for each".into()))
        }
        _ => failure(&call.drawing, &error, None),
    };
    let (drawing, progress) =
        (Drawing::read(&format::read_bytes(&call.drawing)?).map_err(refused)?, Progress::default());
    let tracing = drawing.trace(call.units.map(Measure::size), &progress).map_err(refused)?;
    let outlines = tracing.outlines(&call.layers, &progress).map_err(refused)?;
    tracing.passed_over_text().into_iter().chain(outlines.remarks()).for_each(say);
    let ship = outlines.ship(&call.drawing.file_stem().unwrap_or_default().to_string_lossy()).map_err(refused)?;
    target.write(format::ship_text(&ship))?;
    print_lines(ship.decks.iter().map(|deck| format!("Deck {}: {}", deck.id, deck.size_text())))?;
    Ok(Outcome::AllWell)
}
