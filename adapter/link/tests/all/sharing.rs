use bbmcp_protocol::ErrorCode;

use crate::*;

async fn relay_of(holder: &Link) -> Link {
    let relay = Link::start(config(holder.status().port));
    relay.wait_until(|status| status.editor.is_some()).await;
    relay
}

#[tokio::test]
async fn a_second_adapter_works_through_the_first() {
    let holder = Link::start(config(0));
    let mut socket = attach(&holder).await;
    assert!(matches!(socket.next().await, Some(Frame::Clients(clients)) if clients.len() == 1));
    let relay = relay_of(&holder).await;
    assert!(matches!(socket.next().await, Some(Frame::Clients(clients)) if clients.len() == 2));
    assert!(relay.status().relaying && relay.status().setup_error.is_none());

    // Both have the same call id.
    let (own, relayed) = (ask(&holder, "own"), ask(&relay, "relayed"));
    for _ in 0..2 {
        let request = next_request(&mut socket).await;
        answer(&socket, &request, request.command.get().trim_matches('"'));
    }
    assert_eq!((own.await.unwrap(), relayed.await.unwrap()), ("own".into(), "relayed".into()));
    drop(relay);
    assert!(matches!(socket.next().await, Some(Frame::Clients(clients)) if clients.len() == 1));
}

#[tokio::test]
async fn a_relay_takes_over_and_never_repeats_a_call() {
    let holder = Link::start(config(0));
    let mut socket = attach(&holder).await;
    let relay = relay_of(&holder).await;
    let cut_off = ask(&relay, "edit");
    next_request(&mut socket).await;
    drop(holder);
    assert_eq!(cut_off.await.unwrap_err().detail("execution_state").unwrap(), "unknown");
    relay.wait_until(|status| status.listening).await;
    assert_round_trip(&relay, &mut attach(&relay).await).await;
}

#[tokio::test]
async fn a_foreign_holder_is_reported_until_it_leaves() {
    let foreign = Link::start(LinkConfig::new(0, Some("another secret".into())));
    let link = Link::start(config(foreign.status().port));
    link.wait_until(|status| !status.probing).await;
    let error = link.status().setup_error.unwrap();
    assert!(error.code == ErrorCode::PortInUse && error.message.contains("another secret"));
    assert_eq!(foreign.status().last_rejection, None, "that is for editors only");
    drop(foreign);
    link.wait_until(|status| status.listening && status.setup_error.is_none()).await;
}
