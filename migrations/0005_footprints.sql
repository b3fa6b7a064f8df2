CREATE TABLE "footprints" (
	"person" text NOT NULL,
	"checkout" text NOT NULL,
	"repos" text[] NOT NULL,
	"version" text NOT NULL,
	"sealed" text NOT NULL,
	"stored_at" timestamp with time zone NOT NULL,
	CONSTRAINT "footprints_person_checkout_pk" PRIMARY KEY("person","checkout")
);
--> statement-breakpoint
ALTER TABLE "footprints" ADD CONSTRAINT "footprints_person_people_id_fk" FOREIGN KEY ("person") REFERENCES "public"."people"("id") ON DELETE no action ON UPDATE no action;