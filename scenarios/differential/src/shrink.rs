//! Making a divergence small enough to read.

use anyhow::Result;
use bbmcp_scenarios::Step;
use serde_json::Value;

use crate::{Divergence, Rigs};

impl Rigs {
    /// Drops steps and then parts of their arguments while the back ends still differ, for at most `attempts` runs.
    pub async fn shrink(&self, divergence: Divergence, attempts: usize) -> Result<Divergence> {
        shrink(divergence, attempts, async |steps| self.diverge(steps).await).await
    }
}

async fn shrink(
    mut smallest: Divergence,
    mut attempts: usize,
    mut diverge: impl AsyncFnMut(&[Step]) -> Result<Option<Divergence>>,
) -> Result<Divergence> {
    let mut keeps_diverging = async |smallest: &mut Divergence, steps: Vec<Step>| {
        let Some(left) = attempts.checked_sub(1) else { return anyhow::Ok(false) };
        attempts = left;
        Ok(diverge(&steps).await?.map(|smaller| *smallest = smaller).is_some())
    };
    let mut width = smallest.steps.len();
    while width > 1 {
        width = width.div_ceil(2);
        // The last step is the one that differs. Later steps depend on earlier ones, so they go first.
        let mut end = smallest.steps.len() - 1;
        while end > 0 {
            let (start, mut steps) = (end.saturating_sub(width), smallest.steps.clone());
            steps.drain(start..end);
            keeps_diverging(&mut smallest, steps).await?;
            end = start.min(smallest.steps.len() - 1);
        }
    }
    for index in (0..smallest.steps.len()).rev() {
        let mut tried = 0;
        while let Some(simpler) =
            smallest.steps.get(index).and_then(|step| simplifications(step).into_iter().nth(tried))
        {
            let mut steps = smallest.steps.clone();
            steps[index] = simpler;
            tried += usize::from(!keeps_diverging(&mut smallest, steps).await?);
        }
    }
    Ok(smallest)
}

fn simplifications(step: &Step) -> Vec<Step> {
    let fewer_args = step.args.iter().filter(|_| step.meanwhile.is_empty()).flat_map(without_one_part);
    let fewer_files = step.files.keys().filter(|_| step.files.len() > 1).map(|path| {
        let mut step = step.clone();
        step.files.shift_remove(path);
        step
    });
    fewer_args.map(|args| Step { args: Some(args), ..step.clone() }).chain(fewer_files).collect()
}

/// The value less one member or one object of a list, outermost first.
fn without_one_part(value: &Value) -> Vec<Value> {
    let (mut dropped, mut deeper) = (Vec::new(), Vec::new());
    match value {
        Value::Object(members) => {
            for (key, member) in members {
                dropped.push(members.clone().into_iter().filter(|(other, _)| other != key).collect());
                deeper.extend(
                    without_one_part(member).into_iter().map(|simpler| replaced(value, key, simpler)),
                );
            }
        }
        Value::Array(items) if items.iter().all(Value::is_object) => {
            for (index, item) in items.iter().enumerate() {
                dropped.extend(
                    (items.len() > 1).then(|| [&items[..index], &items[index + 1..]].concat().into()),
                );
                deeper.extend(
                    without_one_part(item).into_iter().map(|simpler| replaced(value, index, simpler)),
                );
            }
        }
        _ => {}
    }
    dropped.extend(deeper);
    dropped
}

fn replaced(whole: &Value, place: impl serde_json::value::Index, part: Value) -> Value {
    let mut whole = whole.clone();
    whole[place] = part;
    whole
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn keeps_only_the_steps_and_arguments_that_matter() {
        let noise = || vec![Step::call("noise", json!({"a": 1})); 20];
        let cause = Step::call("cause", json!({"cubes": [{"a": 1}, {"bad": 1, "b": 2}], "c": 3}));
        let steps = [noise(), vec![cause], noise(), vec![Step::call("effect", json!({"d": 4}))]].concat();
        let diverge = async |steps: &[Step]| {
            let caused = steps.iter().any(|step| json!(step.args).to_string().contains("bad"));
            Ok(caused.then(|| Divergence { steps: steps.to_vec(), diff: String::new() }))
        };
        let smallest = shrink(Divergence { steps, diff: String::new() }, 100, diverge).await.unwrap();
        assert_eq!(
            smallest.steps,
            [Step::call("cause", json!({"cubes": [{"bad": 1}]})), Step::call("effect", json!({}))]
        );
    }
}
