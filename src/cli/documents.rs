//! `new`, `check` and `export`.

use std::path::Path;
use std::sync::Arc;

use super::{Failure, Outcome, Ran, RonOutput, find, print, print_lines, say};
use crate::check::Verdict;
use crate::format::{self, samples};
use crate::model::{Leg, Plan, Port};
use crate::progress::Progress;
use crate::report::{Checked, ExportFormat, Format, Output, Paper, ReportFormat, today, verdict_json};

pub(super) fn new(ship: &Path, output: &RonOutput, ports: &[String]) -> Ran {
    // The ship file is no plan, so not even as the input may it be replaced unasked.
    output.admit(None)?;
    let ship = match samples::ship(&ship.to_string_lossy()).filter(|_| !ship.is_file()) {
        Some(sample) => sample,
        None if !ship.exists() => {
            let stems = samples::SHIPS.each_ref().map(|sample| sample.stem).join(", ");
            return Err(Failure::Unreadable(format!(
                "{}: no such file, and not one of the samples ({stems})",
                ship.display()
            )));
        }
        None => format::read(ship)?.into_ship(),
    };
    let ports = ports.iter().map(|id| Port::new(id.trim())).filter(|port| !port.id.is_empty());
    let mut plan = Plan { ports: Arc::new(ports.collect()), ..Plan::new(ship) };
    samples::give_usual_stores(&mut plan);
    plan.validate().map_err(|fault| Failure::WrongCall(format!("--ports: {fault}")))?;
    output.write(&format::plan_text(&plan))?;
    say(format_args!("Wrote {}: an empty plan for {}.", output.output.display(), plan.ship.name));
    Ok(Outcome::AllWell)
}

pub(super) fn check(path: &Path, json: bool, report: Option<&Path>, paper: Paper) -> Ran {
    let format = report.map(ReportFormat::of_path).transpose()?;
    let plan = format::read_plan(path)?;
    let checked = Progress::unwatched(|progress| Checked::new(plan, today(), progress));
    let (plan, verdict) = (checked.plan(), checked.verdict());
    if json {
        print(&verdict_json(&checked))?
    } else {
        print_lines(lines(plan, verdict))?
    }
    if let Some((report, format)) = report.zip(format) {
        write(report, path, checked.overlap_report(format, paper, &Progress::default())?)?;
    }
    let outcome = if verdict.is_clear() { Outcome::AllWell } else { Outcome::WorkRemains };
    // The process is about to end, which frees it all at once.
    std::mem::forget(checked);
    Ok(outcome)
}

fn lines(plan: &Plan, verdict: &Verdict) -> Vec<String> {
    let findings = verdict.findings.iter().zip(1..).map(|(finding, number)| {
        let deck = finding.deck.map_or("ship".into(), |deck| format!("deck {}", plan.ship.decks[deck].id));
        let waiver = finding.waived.as_ref().map(|reason| format!(" (waived: {reason})")).unwrap_or_default();
        format!(
            "{number:>4}  {:<10}  {deck:<8}  {}: {}{waiver}",
            finding.rule.key(),
            finding.subjects(plan),
            finding.details(plan)
        )
    });
    let unchecked = verdict
        .unchecked_summary(plan)
        .into_iter()
        .map(|(rule, missing)| format!("Not checked: {}: {missing}", rule.key()));
    let caveat = verdict.pairs_left_off.then(|| Verdict::PAIRS_LEFT_OFF.into());
    findings.chain(caveat).chain(unchecked).chain([verdict.headline()]).collect()
}

pub(super) fn export(path: &Path, output: &Path, port: Option<&str>, paper: Paper) -> Ran {
    let (format, plan) = (ExportFormat::of_path(output)?, format::read_plan(path)?);
    let port = port.map(|id| find("port", id, plan.ports.iter().map(|port| &port.id))).transpose()?;
    let checked = Progress::unwatched(|progress| Checked::new(plan, today(), progress));
    write(output, path, checked.export(format, port.map(Leg::leaving), paper, &Progress::default())?)?;
    Ok(Outcome::AllWell)
}

fn write(path: &Path, plan: &Path, output: Output) -> Result<(), Failure> {
    if format::same_file(path, plan) {
        return Err(Failure::Unwritable(format!("{}: this is the plan itself", path.display())));
    }
    format::write_atomic(path, &output.bytes)?;
    output.warning.into_iter().for_each(say);
    say(format_args!("Wrote {}.", path.display()));
    Ok(())
}
