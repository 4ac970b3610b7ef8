//! `import-cargo` and `import-deck`.

use std::path::Path;

use super::args::{ImportCargo, ImportDeck};
use super::{Failure, Outcome, Ran, print_lines, say};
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

pub(super) fn cargo(call: ImportCargo) -> Ran {
    call.output.admit(Some(&call.plan))?;
    let mut plan = format::read_plan(&call.plan)?;
    let refused = |error: ListError| match &error {
        ListError::MissingColumn { field, .. } | ListError::TwoColumns { field, .. } => {
            failure(&call.list, format_args!("{error} (name it with --column {}=HEADER)", field.key()), None)
        }
        ListError::UnknownUnit { kind, .. } => failure(&call.list, &error, Some(format!("--{kind}-unit"))),
        ListError::SeveralSheets(_) | ListError::NoSuchSheet { .. } => {
            failure(&call.list, &error, Some("--sheet NAME".into()))
        }
        ListError::NoSuchColumn { .. } => failure(&call.list, &error, Some("--column FIELD=HEADER".into())),
        _ => failure(&call.list, &error, None),
    };
    let choices = Choices {
        sheet: call.sheet,
        columns: call.columns,
        length_unit: call.length_unit,
        weight_unit: call.weight_unit,
    };
    let list = List::read(&format::read_bytes(&call.list)?).map_err(refused)?;
    let proposal = list
        .mapping(&choices)
        .and_then(|mapping| list.propose(&mapping, &choices, &plan, &Progress::default()))
        .map_err(refused)?;

    proposal.remarks.iter().for_each(say);
    proposal.faults.iter().take(MOST_FAULTS).for_each(|fault| say(format_args!("{}: {fault}", call.list.display())));
    if let more @ 1.. = proposal.faults.len().saturating_sub(MOST_FAULTS) {
        say(format_args!("and {more} more"));
    }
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
    call.output.write(&format::plan_text(&plan))?;

    let booked = proposal.bookings.iter().filter_map(|booking| match booking.revises {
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
        .filter(|(total, _)| total.booked.is_some() && total.extra() > 0);
    let surplus = totals.map(|(total, lot)| {
        format!("overbooked {}: {} placed but no longer booked", lot.full_title(), counted(total.extra(), "unit"))
    });
    let skipped = if proposal.faults.is_empty() { String::new() } else { format!("; {faulty} skipped") };
    print_lines(booked.chain(absent).chain(surplus).chain([proposal.summary(cancelled.len()) + &skipped]))?;
    Ok(Outcome::AllWell)
}

pub(super) fn deck(call: ImportDeck) -> Ran {
    call.output.admit(None)?;
    let refused = |error: DrawingError| match &error {
        DrawingError::NoUnits => failure(&call.drawing, &error, Some("--units mm, cm, m, in or ft".into())),
        DrawingError::Nested(_) | DrawingError::NoSuchLayer { .. } => {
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
    call.output.write(&format::ship_text(&ship))?;
    print_lines(ship.decks.iter().map(|deck| format!("Deck {}: {}", deck.id, deck.size_text())))?;
    Ok(Outcome::AllWell)
}
