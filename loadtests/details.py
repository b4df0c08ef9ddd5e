"""What a demo buyer types in. Apart from the journeys, since importing Locust patches the whole process with gevent."""

PASSWORD = "doorbuster"
ADDRESS = {"name": "Load Test", "line1": "1 High Street", "city": "Hanoi", "postal_code": "100000", "country": "VN"}
