use std::fs;

use anyhow::Result;
use bbmcp_protocol::PersonAction;
use serde_json::json;

use super::{create_project, cube, cube_names, error_code, join, ok, session};

#[tokio::test]
async fn each_client_has_its_own_scope() -> Result<()> {
    let mut session = session().await?;
    let mut second = join(&session).await?;
    let (first_folder, second_folder) =
        (session.sandbox.scope().to_owned(), format!("{}/second", session.sandbox.root()));
    fs::create_dir(&second_folder)?;
    let write = |path: &str| json!({ "files": [{ "path": path, "content": "" }] });

    session.grant_scope().await?;
    let first_file = format!("{first_folder}/a");
    assert_eq!(error_code(&mut second, "write_files", write(&first_file)).await?, "E_SCOPE_NOT_CONFIRMED");

    let proposal = second.start("propose_scoped_directory", json!({ "path": second_folder })).await?;
    session.act(&PersonAction::Allow).await?;
    second.finish(proposal).await?.result()?;
    let second_file = format!("{second_folder}/a");
    for (client, own, other) in
        [(&mut session.adapter, &first_file, &second_file), (&mut second, &second_file, &first_file)]
    {
        assert_eq!(error_code(client, "write_files", write(other)).await?, "E_PATH_OUTSIDE_SCOPE");
        assert_eq!(&ok(client, "write_files", write("a")).await?["results"][0]["path"], own);
    }

    // The scope outlives the holder, and the holder's successor does not inherit its scope.
    session.adapter.kill().await?;
    let mut third = join(&session).await?;
    second.wait_for_editor().await?;
    assert_eq!(ok(&mut second, "read_file", json!({ "path": "a" })).await?["path"], second_file);
    assert_eq!(
        error_code(&mut third, "read_file", json!({ "path": first_file })).await?,
        "E_SCOPE_NOT_CONFIRMED"
    );
    Ok(())
}

#[tokio::test]
async fn each_client_has_its_own_project_and_the_person_keeps_theirs() -> Result<()> {
    let mut session = session().await?;
    let mut second = join(&session).await?;
    create_project(&mut session.adapter, "first").await?;
    create_project(&mut second, "second").await?;
    session.act(&PersonAction::NewTab { format: "java_block".into(), name: "mine".into() }).await?;
    ok(&mut session.adapter, "create_cubes", cube("a")).await?;
    ok(&mut second, "create_cubes", cube("b")).await?;
    assert_eq!(cube_names(&mut session.adapter).await?, ["a"]);
    assert_eq!(cube_names(&mut second).await?, ["b"]);
    assert_eq!(session.project().await?["name"], "mine");
    Ok(())
}

#[tokio::test]
async fn undo_and_redo_never_touch_another_client_s_step() -> Result<()> {
    let mut session = session().await?;
    let second = &mut join(&session).await?;
    let first = &mut session.adapter;
    create_project(first, "shared").await?;
    ok(second, "select_project", json!({ "project": "shared" })).await?;
    ok(first, "create_cubes", cube("a")).await?;
    ok(second, "create_cubes", cube("b")).await?;

    assert_eq!(error_code(first, "undo", json!({})).await?, "E_UNDO_BLOCKED");
    assert_eq!(error_code(second, "undo", json!({ "steps": 2 })).await?, "E_UNDO_BLOCKED");
    assert_eq!(cube_names(first).await?, ["a", "b"]);
    ok(second, "undo", json!({})).await?;
    assert_eq!(error_code(first, "redo", json!({})).await?, "E_UNDO_BLOCKED");
    assert_eq!(cube_names(first).await?, ["a"]);
    ok(first, "undo", json!({})).await?;
    assert!(cube_names(second).await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_client_cannot_close_the_unsaved_work_of_another() -> Result<()> {
    let session = session().await?;
    let (mut author, mut other) = (join(&session).await?, join(&session).await?);
    create_project(&mut author, "draft").await?;
    ok(&mut author, "create_cubes", cube("seat")).await?;
    ok(&mut other, "select_project", json!({ "project": "draft" })).await?;
    assert_eq!(error_code(&mut other, "close_project", json!({})).await?, "E_INVALID_PARAMS");
    create_project(&mut author, "next").await?;
    assert_eq!(error_code(&mut other, "close_project", json!({})).await?, "E_INVALID_PARAMS");

    create_project(&mut other, "own").await?;
    ok(&mut author, "select_project", json!({ "project": "draft" })).await?;
    ok(&mut author, "close_project", json!({})).await?;
    ok(&mut other, "select_project", json!({ "project": "draft" })).await?;
    assert_eq!(cube_names(&mut other).await?, ["seat"]);
    Ok(())
}
