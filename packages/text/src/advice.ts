import { neededRelease, type Refusal } from "@crosstalk/protocol"

const NEW_LINK = "Ask whoever invited you to run `crosstalk invite` for a new one."

function shellSafe(address: string): string {
  return address.startsWith("#") ? `${address} (in a shell, room:${address.slice(1)})` : address
}

/** The cause, then the next step. */
export function adviceFor(refusal: Refusal): string {
  if ("problem" in refusal) return refusal.problem
  switch (refusal.code) {
    case "malformed_frame":
      return "The relay could not read a frame. Check that both sides run the same crosstalk version."
    case "version_mismatch":
      return refusal.upgrade === "client"
        ? "The relay speaks a newer protocol. Upgrade crosstalk on this machine: `crosstalk upgrade` installs the relay's."
        : "The relay speaks an older protocol. Ask its operator to upgrade it."
    case "relay_too_old":
      return "The relay is too old for that, so nothing was done. Ask its operator to upgrade it."
    case "upgrade_needed":
      return `${refusal.what} needs ${neededRelease(refusal)}. Nothing is lost: upgrade crosstalk on this machine.`
    case "unknown_refusal":
      return `The relay refused that for a reason that only a newer crosstalk knows (${refusal.name}). ${refusal.final ? "Trying again will not help." : "Try again later."}`
    case "login_required":
      return "The relay needs a login before that request."
    case "bad_signature":
      return "A signature did not verify. Trying again will not help."
    case "origin_not_allowed":
      return "The relay does not answer to the address that you dialled. Its operator must add that address to CROSSTALK_PUBLIC_URL (comma-separated) and restart it."
    case "unknown_device":
      return "The relay does not know this device; if it was restored from an older backup, that mends itself when another of your machines, or one of your peers, connects. Otherwise ask its operator."
    case "device_removed":
      return "This device was removed from your identity and can no longer use the relay. If it is still yours, run `crosstalk leave` and link it again from another of your machines, or with `crosstalk recover`. If you can do neither, ask an admin for `crosstalk admin invite --replace`."
    case "link_unknown":
      return `The relay does not know this link. Check that it was copied whole. ${NEW_LINK}`
    case "phrase_unknown":
      return "This relay knows no such recovery phrase. Check the relay's address and the order of the words. If it was just restored from a backup, try again once a colleague has connected."
    case "phrase_ended":
      return "That recovery phrase has ended: a newer one replaced it, or its owner left the relay. If you did neither, ask an admin to remove you, since someone else has one of your machines."
    case "phrase_mismatch":
      return "The relay showed an identity that this phrase was not made for, so nothing was recovered. Tell whoever runs the relay."
    case "link_used":
      return `This link has already been used. ${NEW_LINK}`
    case "link_expired":
      return `This link has expired. ${NEW_LINK}`
    case "link_revoked":
      return `This link was revoked. ${NEW_LINK}`
    case "handle_taken":
      return `The handle "${refusal.handle}" is taken on this relay. Join again with another --name; the link still works.`
    case "bad_log_entry":
      return "A signed log holds an entry that its rules forbid, so it was not accepted."
    case "stale_head":
      return "Your log changed on another connection at the same moment. Try again."
    case "stale_key":
      return "The recipient has a new mail key. Try again."
    case "not_peer":
      return "You are not paired with that person any more. A new invitation link pairs you again."
    case "not_member":
      return "You, or those whom it is for, are no longer in that room."
    case "id_taken":
      return "Another message already has that id. Send it again as a new message."
    case "slice_missing":
      return "The relay does not have all of that slice. Its sender must send it again."
    case "slice_damaged":
      return "That slice is not what its sender signed, so it is not shown. Ask them to send it again."
    case "item_moved":
      return "That ask or handoff changed a moment ago, so nothing was sent. Read it by its id to see its state."
    case "secret_found":
      return `Not sent: this looks as if it holds a secret: ${refusal.findings.join("; ")}. Remove it and try again. If it is no secret, only the user can send it, with the crosstalk command in their own terminal.`
    case "unknown_message":
      return "No message of yours has that id. Copy it from after `id=` in a read or a send."
    case "session_name_taken":
      return "Another live session of yours has that name. Choose another."
    case "rate_limited":
      return `Not sent: you have reached the relay's limit of ${refusal.perMinute} sends a minute. Retry in ${Math.ceil(refusal.retryAfterMs / 1000)} s.`
    case "relay_unavailable":
      return "The relay cannot use its database just now: it is down, or its disk is full. Nothing was lost; try again shortly."
    case "no_identity":
      return `This machine has not joined a relay (no identity in ${refusal.home}). Get an invitation link from a colleague, then run \`crosstalk join LINK\` in a terminal.`
    case "already_joined":
      return `${refusal.home} already belongs to ${refusal.handle} on ${refusal.relay}, and this link is for a new identity. To keep both, name the new account, in a terminal: \`crosstalk join LINK --as ACCOUNT\`.`
    case "damaged_file":
      return `${refusal.path} is damaged, and was left as it is. ${refusal.remedy}`
    case "unreachable":
      return `Cannot reach the relay at ${refusal.relay} (${refusal.cause}). ${refusal.remedy ?? "Check that it is running and that this machine can reach that address."}`
    case "wrong_relay":
      return `The relay at ${refusal.relay} is not the one that you joined: it has another database. Start the original one. If that is gone for good, run \`crosstalk leave\`, and join this one with a new link.`
    case "link_malformed":
      return "That is not a whole invitation link. One looks like http://HOST/join#SECRET; copy all of it and put it in quotes."
    case "link_mismatch":
      return `The relay named another inviter than the link does, so nothing was joined. Check that the link was copied whole. ${NEW_LINK}`
    case "name_needed":
      return 'That name gives no handle. Pass --name with Latin letters or digits, other than "me".'
    case "log_forked":
      return `The relay shows a history for ${refusal.name} that contradicts the one on this machine or that its rules forbid, so nothing was done. \`crosstalk doctor\` says what to do.`
    case "key_exposed":
      return `Nothing can be sealed to ${refusal.name} for now: two of their devices were removed, one before a restore of the relay and one after. It mends itself when any machine of theirs connects. Try again then.`
    case "bot_forbidden":
      return "CROSSTALK_TOKEN is a bot's, and all that a bot can do is `send` a new message to its room or its members."
    case "bot_ended":
      return "This bot was removed, or its maker has left the room. An admin of the room can make another: `crosstalk bot create`."
    case "unknown_address":
      if (refusal.email)
        return `Nobody within reach is known to commit as ${JSON.stringify(refusal.email)}, so nothing was sent. An address is known once its owner has used crosstalk where it is git's user.email. Known addresses: ${refusal.known.join(", ")}.`
      if (refusal.meant)
        return `No such address, so nothing was done. Did you mean ${refusal.meant.map(shellSafe).join(" or ")}? Send it again with that address.`
      return refusal.known.length > 0
        ? `No such address${refusal.typed ? ` as ${JSON.stringify(refusal.typed)}` : ""}, so nothing was done. Known addresses: ${refusal.known.join(", ")}.`
        : "No such address: you have no peers yet. `crosstalk invite` makes a link for a colleague."
    case "unknown_session":
      return `No such session, so nothing was sent. Plain ${refusal.handle} always works.${refusal.quoted ? " Known addresses:" : ""}`
    case "stranger":
      return `${refusal.handle} is a stranger: you only share a room. Write to the room, or pair with them first.`
    case "unknown_room":
      if (refusal.among === "pending")
        return "You have no pending invitation to a room of that name. Listing your rooms shows those that you have."
      return `You are in no room of that name, so nothing was done. Your rooms: ${refusal.known.join(", ") || "none"}.`
    case "code_wrong":
      return "The code that was typed is wrong, and a code has one attempt. Start again for a new one."
    case "code_unknown":
      return "No such code is waiting: it is mistyped, used or expired, or was made by another command. Ask for a new one."
    case "code_expired":
      return "The code expired: it lasts ten minutes. Start again for a new one."
    case "invitation_pending":
      return `You are only invited to ${refusal.room}. Nothing goes to or from it until the user accepts: \`crosstalk room accept ${refusal.room.slice(1)}\`.`
    case "quota_full":
      return "Not sent: they have as much unread mail from you as the relay keeps (10,000 messages or 512 MiB). Wait until they read."
    case "too_fast":
      return `The relay has had too many such requests from you. Retry in ${Math.ceil(refusal.retryAfterMs / 1000)} s.`
    case "storage_full":
      return `Not sent: the relay keeps at most ${refusal.limitMib} MiB of what you have sent. Room comes back as old mail expires, or its operator can raise CROSSTALK_STORED_MIB_PER_PERSON.`
    case "not_admin":
      return "Only an admin of the relay can do that. If none is left, its operator can start it with --new-admin."
    case "unknown_person":
      return "Nobody on the relay has that handle now. `crosstalk admin people` lists them."
    case "own_removal":
      return "You cannot remove yourself. Another admin can, or use `crosstalk leave`."
    case "person_removed":
      return "An admin removed you from this relay. To join again with a new link, run `crosstalk leave` first."
    case "too_many":
      return `You are at the relay's limit of ${refusal.limit} ${refusal.what}. End one, or let it expire, and try again.`
    case "ambiguous_address":
      if (refusal.email)
        return `More than one person commits as ${JSON.stringify(refusal.email)}, so nothing was sent. Use one of: ${refusal.candidates.join(", ")}. Whoever has it by mistake can give it up with \`crosstalk disown\`.`
      return `That address fits more than one, so nothing was done. Use one of: ${refusal.candidates.join(", ")}.`
    case "too_large":
      return `Not sent: ${refusal.what} is ${refusal.size} ${refusal.unit}, over the limit of ${refusal.limit}. Shorten or split it.`
    default:
      // A later release may have stored it in the home folder.
      return `Refused for a reason that only a newer crosstalk knows (${(refusal satisfies never as Refusal).code}).`
  }
}
