ALTER TABLE "log_entries" ADD COLUMN "tips" text[];--> statement-breakpoint
ALTER TABLE "relay" ADD COLUMN "secret" text;--> statement-breakpoint
ALTER TABLE "relay" ADD COLUMN "trusting_until" timestamp with time zone;--> statement-breakpoint
ALTER TABLE "room_members" ADD COLUMN "shown_length" integer;--> statement-breakpoint
ALTER TABLE "room_members" ADD COLUMN "seen_lengths" json;--> statement-breakpoint
CREATE INDEX "messages_answers_index" ON "messages" USING btree ("reply_to") WHERE kind = 'answer';