CREATE TABLE "approvals" (
	"person" text NOT NULL,
	"id" text NOT NULL,
	"connection" text NOT NULL,
	"request" text NOT NULL,
	"verdict" text,
	"lease_until" timestamp with time zone NOT NULL,
	CONSTRAINT "approvals_person_id_pk" PRIMARY KEY("person","id")
);
--> statement-breakpoint
CREATE TABLE "attention" (
	"person" text PRIMARY KEY NOT NULL,
	"version" integer NOT NULL,
	"signed" text NOT NULL,
	"rules" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"id" text PRIMARY KEY NOT NULL,
	"message" text NOT NULL,
	"position" bigint NOT NULL,
	"recipient" text NOT NULL,
	"sender" text NOT NULL,
	"intent" text NOT NULL,
	"kind" text NOT NULL,
	"reply_to" text,
	"room" text,
	"stranger" boolean NOT NULL,
	"bytes" integer NOT NULL,
	"weight" integer NOT NULL,
	"stored_at" timestamp with time zone NOT NULL,
	"anchor" text,
	"session" text,
	"repo" text,
	"branch" text,
	"sent_by" text,
	"holder" text,
	"passed_by" text[] DEFAULT '{}' NOT NULL,
	"status" text DEFAULT 'stored' NOT NULL,
	"reason" text,
	"unattended" boolean DEFAULT false NOT NULL,
	"skimmed" boolean DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE TABLE "devices" (
	"id" text PRIMARY KEY NOT NULL,
	"person" text NOT NULL,
	"removed" boolean DEFAULT false NOT NULL,
	"client" text,
	"seen_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "items" (
	"id" text PRIMARY KEY NOT NULL,
	"kind" text NOT NULL,
	"sender" text NOT NULL,
	"recipients" text[] NOT NULL,
	"state" text DEFAULT 'open' NOT NULL,
	"taker" text,
	"moved_by" text
);
--> statement-breakpoint
CREATE TABLE "links" (
	"key" text PRIMARY KEY NOT NULL,
	"inviter" text,
	"made_by" text,
	"replaces" text,
	"makes_admin" boolean DEFAULT false NOT NULL,
	"room" text,
	"uses_left" integer NOT NULL,
	"used_by" text[] DEFAULT '{}' NOT NULL,
	"revoked" boolean DEFAULT false NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "log_entries" (
	"log" text NOT NULL,
	"position" integer NOT NULL,
	"entry" text NOT NULL,
	CONSTRAINT "log_entries_log_position_pk" PRIMARY KEY("log","position")
);
--> statement-breakpoint
CREATE TABLE "messages" (
	"id" text PRIMARY KEY NOT NULL,
	"position" bigint GENERATED ALWAYS AS IDENTITY (sequence name "messages_position_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"format" integer NOT NULL,
	"sender" text NOT NULL,
	"kind" text NOT NULL,
	"outcome" text,
	"reply_to" text,
	"room" text,
	"body" text NOT NULL,
	"stored_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "pairings" (
	"person" text NOT NULL,
	"peer" text NOT NULL,
	"ended_at_length" integer,
	CONSTRAINT "pairings_person_peer_pk" PRIMARY KEY("person","peer")
);
--> statement-breakpoint
CREATE TABLE "people" (
	"id" text PRIMARY KEY NOT NULL,
	"handle" text NOT NULL,
	"holds_handle" boolean DEFAULT true NOT NULL,
	"barred" boolean DEFAULT false NOT NULL,
	"mail_key" text NOT NULL,
	"log_length" integer NOT NULL,
	"admin" boolean NOT NULL,
	"link" text NOT NULL,
	"joined_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
CREATE TABLE "presence_grants" (
	"reader" text NOT NULL,
	"owner" text NOT NULL,
	"version" text NOT NULL,
	"sealed" text NOT NULL,
	CONSTRAINT "presence_grants_reader_owner_pk" PRIMARY KEY("reader","owner")
);
--> statement-breakpoint
CREATE TABLE "relay" (
	"singleton" boolean PRIMARY KEY DEFAULT true NOT NULL,
	"id" text NOT NULL,
	"epoch" text NOT NULL,
	"restored_at" timestamp with time zone
);
--> statement-breakpoint
CREATE TABLE "room_members" (
	"room" text NOT NULL,
	"person" text NOT NULL,
	"accepted" boolean NOT NULL,
	"first_at_length" integer NOT NULL,
	"ended_at_length" integer,
	CONSTRAINT "room_members_room_person_pk" PRIMARY KEY("room","person")
);
--> statement-breakpoint
CREATE TABLE "rooms" (
	"id" text PRIMARY KEY NOT NULL,
	"team" boolean NOT NULL,
	"log_length" integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"person" text NOT NULL,
	"name" text NOT NULL,
	"id" text NOT NULL,
	"device" text NOT NULL,
	"connection" text NOT NULL,
	"state" text NOT NULL,
	"wakeable" boolean NOT NULL,
	"headless" boolean NOT NULL,
	"hidden" boolean NOT NULL,
	"over_budget" text[] NOT NULL,
	"repo" text,
	"branch" text,
	"card" text NOT NULL,
	"prompted_at" timestamp with time zone,
	"seen_at" timestamp with time zone NOT NULL,
	"lease_until" timestamp with time zone NOT NULL,
	"awaited_until" timestamp with time zone,
	CONSTRAINT "sessions_person_name_pk" PRIMARY KEY("person","name")
);
--> statement-breakpoint
CREATE TABLE "slice_chunks" (
	"message" text NOT NULL,
	"sender" text NOT NULL,
	"slice" integer NOT NULL,
	"chunk" integer NOT NULL,
	"data" "bytea" NOT NULL,
	"stored_at" timestamp with time zone NOT NULL,
	CONSTRAINT "slice_chunks_message_sender_slice_chunk_pk" PRIMARY KEY("message","sender","slice","chunk")
);
--> statement-breakpoint
CREATE TABLE "slots" (
	"slot" integer PRIMARY KEY NOT NULL,
	"purpose" text NOT NULL,
	"owner" text NOT NULL,
	"host" text NOT NULL,
	"guest" text,
	"host_said" text[] DEFAULT '{}' NOT NULL,
	"guest_said" text[] DEFAULT '{}' NOT NULL,
	"expires_at" timestamp with time zone NOT NULL
);
--> statement-breakpoint
ALTER TABLE "approvals" ADD CONSTRAINT "approvals_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "attention" ADD CONSTRAINT "attention_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "devices" ADD CONSTRAINT "devices_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "links" ADD CONSTRAINT "links_inviter_people_id_fk" FOREIGN KEY ("inviter") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pairings" ADD CONSTRAINT "pairings_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "pairings" ADD CONSTRAINT "pairings_peer_people_id_fk" FOREIGN KEY ("peer") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "presence_grants" ADD CONSTRAINT "presence_grants_reader_people_id_fk" FOREIGN KEY ("reader") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "presence_grants" ADD CONSTRAINT "presence_grants_owner_people_id_fk" FOREIGN KEY ("owner") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "room_members" ADD CONSTRAINT "room_members_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "slots" ADD CONSTRAINT "slots_owner_people_id_fk" FOREIGN KEY ("owner") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "deliveries_message_index" ON "deliveries" USING btree ("message");--> statement-breakpoint
CREATE INDEX "deliveries_recipient_position_index" ON "deliveries" USING btree ("recipient","position");--> statement-breakpoint
CREATE INDEX "deliveries_unread_index" ON "deliveries" USING btree ("recipient","position") WHERE status in ('stored', 'noticed');--> statement-breakpoint
CREATE INDEX "devices_person_index" ON "devices" USING btree ("person");--> statement-breakpoint
CREATE INDEX "items_waiting_sender_index" ON "items" USING btree ("sender") WHERE state in ('open', 'accepted');--> statement-breakpoint
CREATE INDEX "items_waiting_recipients_index" ON "items" USING gin ("recipients") WHERE state in ('open', 'accepted');--> statement-breakpoint
CREATE INDEX "links_inviter_index" ON "links" USING btree ("inviter");--> statement-breakpoint
CREATE INDEX "messages_sender_position_index" ON "messages" USING btree ("sender","position");--> statement-breakpoint
CREATE INDEX "messages_stored_at_index" ON "messages" USING btree ("stored_at");--> statement-breakpoint
CREATE UNIQUE INDEX "people_handle_index" ON "people" USING btree ("handle") WHERE holds_handle;--> statement-breakpoint
CREATE INDEX "room_members_person_index" ON "room_members" USING btree ("person");--> statement-breakpoint
CREATE INDEX "sessions_connection_index" ON "sessions" USING btree ("connection");--> statement-breakpoint
CREATE INDEX "slice_chunks_sender_index" ON "slice_chunks" USING btree ("sender");--> statement-breakpoint
CREATE VIEW "public"."peers" AS (
  select person, peer from pairings where ended_at_length is null
  union all
  select mine.person, theirs.person as peer
  from room_members mine
  join rooms on rooms.id = mine.room and rooms.team
  join room_members theirs on theirs.room = mine.room and theirs.accepted and theirs.person <> mine.person
  where mine.accepted);